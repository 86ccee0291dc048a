import { parseJson } from '@dymploy/core';
import { MalformedPayload } from './payload.ts';
import type { ForgeEvent, Hook, HookRequest } from './provider.ts';

/** Turns a parsed body into events, with the functions of `payload.ts`. */
export type EventReader = (payload: unknown) => ForgeEvent[];

export interface HookFormat {
  authenticate: Hook['authenticate'];
  idHeader: string;
  /** Without one, the reader named `''` takes every delivery. */
  eventHeader?: string;
  /** By event name. Other events are ignored, unread. */
  readers: Record<string, EventReader>;
}

const MAX_ID_LENGTH = 200;
const FORM_START = 'payload=';

export function createHook({ authenticate, idHeader, eventHeader, readers }: HookFormat): Hook {
  const readerByEvent = new Map(Object.entries(readers));
  return {
    authenticate,
    parse(request) {
      const id = header(request, idHeader)?.slice(0, MAX_ID_LENGTH) || undefined;
      const read = readerByEvent.get(eventHeader ? (header(request, eventHeader) ?? '') : '');
      try {
        return { id, events: read?.(parseJson(jsonOf(request).toString())) ?? [] };
      } catch (error) {
        if (error instanceof SyntaxError || error instanceof MalformedPayload) return 'malformed';
        throw error;
      }
    },
  };
}

export function header({ headers }: HookRequest, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'string' ? value : undefined;
}

/** The body, or a form's `payload` field. The body tells which, since `curl -d` labels JSON as a form. */
export function jsonOf({ body }: HookRequest): Buffer | string {
  if (body.toString('latin1', 0, FORM_START.length) !== FORM_START) return body;
  return new URLSearchParams(body.toString()).get('payload') ?? '';
}
