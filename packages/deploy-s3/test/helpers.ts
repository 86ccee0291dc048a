import { once } from 'node:events';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { packArtifact } from '@dymploy/artifact';
import { publishToBucket } from '@dymploy/deploy';
import { serveOnLoopback } from '@dymploy/testkit/loopback-server';
import { recording } from '@dymploy/testkit/recording';
import type { S3Server } from '@dymploy/testkit/s3';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import aws4 from 'aws4';
import { onTestFinished } from 'vitest';
import { createS3Bucket, type S3Limits, type S3Settings } from '../src/index.ts';

export type Files = Record<string, string | Uint8Array>;

export const uniquePath = () => `site-${crypto.randomUUID()}`;

export function pack(files: Files) {
  const revision = {
    provider: 'git',
    owner: 'acme',
    repo: 'site',
    ref: 'refs/heads/main',
    commit: 'a'.repeat(40),
  };
  const [root, folder] = [writeFiles(scratchFolder(), files), scratchFolder()];
  return packArtifact({
    root,
    folder,
    revision,
    name: 'site',
    paths: ['*'],
    jobId: 'job',
    mtime: 1,
    log() {},
  });
}

export async function publish(
  settings: S3Settings,
  path: string,
  files: Files,
  limits: Partial<S3Limits> = {},
  job = recording(),
) {
  const bucket = createS3Bucket(settings, { pause: 2, ...limits });
  await publishToBucket({ ...job, bucket, artifact: await pack(files), path });
  return job.lines();
}

export async function keysUnder(server: S3Server, path: string) {
  return (await server.keys()).filter((key) => key.startsWith(path)).map((key) => key.slice(path.length + 1));
}

export interface Passing {
  /** `PUT /site/a.txt?query` */
  line: string;
  headers: IncomingMessage['headers'];
  body: Buffer;
  response: ServerResponse;
  /** Signs the request anew, as a server that checks no hash would take it. */
  trust(): void;
  /** Sends it on, and resolves to the server's answer. */
  forward(): Promise<IncomingMessage>;
}

/** Stands before a real server to note requests and inject faults. `true` from `meddle` means it has answered. */
export async function intercept(server: S3Server, meddle: (passing: Passing) => unknown = () => {}) {
  const seen: string[] = [];
  const proxy = await serveOnLoopback(async (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const passing: Passing = {
      line: `${method} ${path}`,
      headers,
      body,
      response,
      trust() {
        for (const name of ['authorization', 'x-amz-content-sha256', 'x-amz-date']) delete headers[name];
        const { region } = server.settings;
        const unsigned = { service: 's3', region, method, path, headers, body: passing.body };
        passing.headers = aws4.sign(unsigned, server.credentials).headers as typeof headers;
      },
      async forward() {
        const outgoing = request({
          host: '127.0.0.1',
          port: server.port,
          method,
          path,
          headers: passing.headers,
          agent: false,
        });
        return (await once(outgoing.on('error', () => {}).end(passing.body), 'response'))[0];
      },
    };
    seen.push(passing.line);
    if ((await meddle(passing)) === true) return;
    await passing.forward().then(
      (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
      () => response.destroy(),
    );
  });
  onTestFinished(proxy.stop);
  const count = (pattern: RegExp) => seen.filter((line) => pattern.test(line)).length;
  return { settings: { ...server.settings, endpoint: proxy.url }, seen, count };
}

export function refuse({ response }: Passing, status: number, headers = {}) {
  response.writeHead(status, headers).end('<Error><Code>Injected</Code></Error>');
  return true;
}
