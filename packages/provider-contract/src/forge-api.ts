import {
  HOUR,
  MIB,
  MINUTE,
  messageOf,
  SECOND,
  tryParseJson,
  unlessAborted,
  withDeadline,
} from '@dymploy/core';
import type { Dispatcher } from 'undici';
import { at } from './payload.ts';
import { ForgeError } from './provider.ts';
import type { Connection } from './settings.ts';

export interface ForgeRequest {
  /** Follows the API's address. */
  path: string;
  /** With a body the request is a POST. */
  body?: object;
  /** The whole `Authorization` header. */
  authorization?: string;
}

/** Resolves to the JSON of a 2xx answer. Anything else, a redirect too, is a `ForgeError`. */
export type ForgeApi = (request: ForgeRequest, signal?: AbortSignal) => Promise<unknown>;

interface Answer {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  json: unknown;
}

const TIME_LIMIT = 20 * SECOND;
const MAX_ANSWER_BYTES = 16 * MIB;
/** A token can be replaced, and the others pass by themselves. */
const WORTH_REPEATING = new Set([401, 408, 409, 425]);

export function createForgeApi({ name, ca, apiUrl }: Connection, defaultApiUrl: string): ForgeApi {
  const base = apiUrl ?? defaultApiUrl;
  let agent: Promise<Dispatcher> | undefined;

  async function send({ path, body, authorization }: ForgeRequest, signal: AbortSignal): Promise<Answer> {
    agent ??= import('undici').then(
      ({ default: undici }) =>
        new undici.Agent({ connect: { ca: ca?.pem }, maxResponseSize: MAX_ANSWER_BYTES }),
    );
    const url = new URL(base + path);
    const response = await (await agent).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: body ? 'POST' : 'GET',
      headers: {
        accept: 'application/json',
        'user-agent': 'dymploy',
        'content-type': body && 'application/json',
        authorization,
      },
      body: body && JSON.stringify(body),
      signal,
    });
    const text = await response.body.text();
    return { status: response.statusCode, headers: response.headers, json: tryParseJson(text) };
  }

  return async (request, signal) => {
    const what = `${name}: ${request.body ? 'POST' : 'GET'} ${base}${request.path}`;
    const expired = () => new Error(`no answer within ${TIME_LIMIT / SECOND} s`);
    const answer = await withDeadline({ milliseconds: TIME_LIMIT, expired, signal }, (limit) =>
      unlessAborted(send(request, limit), limit),
    ).catch((error) => {
      signal?.throwIfAborted();
      throw new ForgeError(`${what} failed: ${messageOf(error)}`);
    });
    const { status, json } = answer;
    if (status < 300 && json !== undefined) return json;
    const retryAfter = requestedWait(answer);
    const permanent = status >= 300 && status < 500 && !WORTH_REPEATING.has(status) && !retryAfter;
    const message = `${what} answered ${status}${explain(answer, request.authorization)}`;
    throw new ForgeError(message, { status, permanent, retryAfter });
  };
}

/** For `.catch`: these answers become `undefined`, and any other failure stays one. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ForgeError && statuses.includes(error.status ?? 0))) throw error;
  };
}

/** GitHub reports a rate limit as 403 as well as 429. */
function requestedWait({ status, headers, json }: Answer): number | undefined {
  const asked = String(headers['retry-after']);
  const spent = (headers['x-ratelimit-remaining'] ?? headers['ratelimit-remaining']) === '0';
  const reset = Number(headers['x-ratelimit-reset'] ?? headers['ratelimit-reset']) * SECOND;
  const limited = status === 429 || (status === 403 && (spent || /rate limit/i.test(reasonOf(json))));
  const wait = [
    /^\d+$/.test(asked) ? Number(asked) * SECOND : Date.parse(asked) - Date.now(),
    limited && spent ? reset - Date.now() : Number.NaN,
    limited ? MINUTE : Number.NaN,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.min(Math.max(wait, SECOND), HOUR);
}

function explain({ status, json }: Answer, authorization = ''): string {
  if (status < 300) return ' without JSON: check url and api_url';
  if (status < 400) return ", a redirect, which is not followed: check url and the repository's name";
  const credential = authorization.split(' ')[1];
  const reason = credential ? reasonOf(json).replaceAll(credential, '***') : reasonOf(json);
  return reason && `: ${reason.slice(0, 300).replace(/\p{Cc}/gu, ' ')}`;
}

function reasonOf(json: unknown): string {
  const reason = at(json, 'message') ?? at(json, 'error', 'message') ?? at(json, 'error') ?? '';
  return typeof reason === 'string' ? reason : JSON.stringify(reason);
}
