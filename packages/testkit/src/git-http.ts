import { spawn } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';

export interface GitHttpOptions {
  /** A request for `/acme/shop.git/…` is served from `<root>/acme/shop.git`. */
  root: string;
  /** A request that it turns down gets 401. Without it, everyone may fetch and push. */
  authorize?(request: IncomingMessage): boolean;
}

/** Serves bare repositories through `git http-backend`. The request's body must not have been read. */
export function gitHttpHandler({ root, authorize }: GitHttpOptions) {
  return (request: IncomingMessage, response: ServerResponse): void => {
    if (authorize && !authorize(request)) {
      request.resume();
      response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
      return;
    }
    const backend = spawn('git', ['http-backend'], {
      env: cgiVariables(root, request),
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    backend.on('error', () => response.destroy());
    // The backend may answer without reading the whole body.
    request.pipe(backend.stdin).on('error', () => request.resume());
    response.on('close', () => backend.stdout.destroy());

    let received = Buffer.alloc(0);
    const cutShort = () => response.writeHead(502).end();
    backend.stdout.once('end', cutShort).on('data', function readHead(chunk: Buffer) {
      received = Buffer.concat([received, chunk]);
      const end = received.indexOf('\r\n\r\n');
      if (end < 0) return;
      const lines = received.toString('latin1', 0, end).split('\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ', 2)));
      response.writeHead(Number.parseInt(Status, 10), headers).write(received.subarray(end + 4));
      backend.stdout.off('data', readHead).off('end', cutShort).pipe(response);
    });
  };
}

function cgiVariables(root: string, { url = '/', method, headers }: IncomingMessage): NodeJS.ProcessEnv {
  const { pathname, search } = new URL(url, 'http://localhost');
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: headers['git-protocol']?.toString(),
    // Pushing needs a user.
    REMOTE_USER: 'git',
    REQUEST_METHOD: method,
    PATH_INFO: decodeURIComponent(pathname),
    QUERY_STRING: search.slice(1),
    CONTENT_TYPE: headers['content-type'],
    HTTP_CONTENT_ENCODING: headers['content-encoding'],
  };
}
