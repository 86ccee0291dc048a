// What the stand-ins of all forges share: repositories, git over HTTP, webhooks and injected faults.
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createCertificate } from './certificates.ts';
import { gitHttpHandler } from './git-http.ts';
import { sendJson, serveOnLoopback } from './loopback-server.ts';
import { scratchFolder, secretFile } from './scratch.ts';
import { type Announcer, type Hosted, hostRepository, type SignedDelivery } from './stand-in-repository.ts';

export interface ApiCall {
  method: string;
  path: string;
  query: URLSearchParams;
  authorization: string;
  body: Record<string, unknown>;
}

export type ApiAnswer = [status: number, body: unknown];
export type Fault = 'silence' | number | { status: number; headers?: object; body?: unknown };

export interface Dialect extends Announcer {
  sign(event: string, body: string, id: string): SignedDelivery;
  /** `login` is `user:password`, or empty. */
  mayClone(repository: Hosted, login: string): boolean;
  api?(call: ApiCall): ApiAnswer | undefined;
}

export interface ForgeState {
  secret: string;
  token: string;
  repositories: Map<string, Hosted>;
}

export const NOT_FOUND: ApiAnswer = [404, { message: 'Not Found' }];

export async function startStandIn(makeDialect: (state: ForgeState) => Dialect, { tls = false } = {}) {
  const state: ForgeState = {
    secret: randomUUID(),
    token: randomBytes(20).toString('hex'),
    repositories: new Map(),
  };
  const dialect = makeDialect(state);
  const root = scratchFolder('forge');
  const calls: ApiCall[] = [];
  const held: ServerResponse[] = [];
  let fault: { kind: Fault; left: number; path: RegExp } | undefined;

  const gitRepository = (url = '') => /^\/(.+?)(?:\.git)?\/(?:info\/refs|git-upload-pack)/.exec(url)?.[1];
  const serveGit = gitHttpHandler({
    root,
    authorize({ url, headers }) {
      const repository = state.repositories.get(gitRepository(url) ?? '');
      return !!repository && dialect.mayClone(repository, atob(headers.authorization?.split(' ')[1] ?? ''));
    },
  });

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname: path, searchParams: query } = new URL(request.url ?? '', 'http://localhost');
    if (fault?.path.test(path) && fault.left-- > 0) {
      if (fault.kind === 'silence') return held.push(response);
      const answer = typeof fault.kind === 'number' ? { status: fault.kind } : fault.kind;
      const wait = fault.kind === 429 ? { 'retry-after': '1' } : {};
      return sendJson(
        response,
        answer.status,
        answer.body ?? { message: 'Injected' },
        answer.headers ?? wait,
      );
    }
    if (gitRepository(path)) return serveGit(request, response);
    const { method = '', headers } = request;
    const body = (method === 'POST' ? await json(request) : {}) as ApiCall['body'];
    const call = { method, path, query, authorization: headers.authorization ?? '', body };
    calls.push(call);
    return sendJson(response, ...(dialect.api?.(call) ?? NOT_FOUND));
  }

  const certificate = tls ? createCertificate() : undefined;
  const server = await serveOnLoopback((request, response) => {
    serve(request, response).catch((error) => sendJson(response, 500, { message: String(error) }));
  }, certificate);
  const sign = (event: string, payload: unknown, id: string = randomUUID()) =>
    dialect.sign(event, typeof payload === 'string' ? payload : JSON.stringify(payload), id);

  return {
    ...server,
    ...state,
    root,
    /** The keys of a `webhooks` entry. */
    settings: {
      url: server.url,
      secret_file: secretFile(state.secret),
      token_file: secretFile(state.token),
      ...(certificate && { ca_file: certificate.caFile }),
    },
    /** Every API request that no fault met. */
    calls,
    /** A delivery as the forge would send it. Text is sent as it is, anything else as JSON. */
    sign,
    /** `name` is `owner/repo`. */
    createRepository(name: string, { isPrivate = true } = {}) {
      const host = (fullName: string) => {
        const id = state.repositories.size + 1;
        const hosted = {
          id,
          name: fullName,
          isPrivate,
          bare: join(root, `${fullName}.git`),
          statuses: [],
          pulls: [],
        };
        state.repositories.set(fullName, hosted);
        return hosted;
      };
      return hostRepository(name, { host, dialect, sign });
    },
    /** The next requests whose path matches, git's included, get this in place of their answer. */
    fail(kind: Fault, { times = Number.POSITIVE_INFINITY, path = /./ } = {}): void {
      fault = { kind, left: times, path };
    },
    recover(): void {
      fault = undefined;
      for (const response of held.splice(0)) response.destroy();
    },
  };
}

export function hubSignature(secret: string, body: string): string {
  return `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
}
