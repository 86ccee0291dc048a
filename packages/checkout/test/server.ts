import { join } from 'node:path';
import { createRepository } from '@dymploy/testkit/git';
import { gitHttpHandler } from '@dymploy/testkit/git-http';
import { serveOnLoopback } from '@dymploy/testkit/loopback-server';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { onTestFinished } from 'vitest';

export const login = { username: 'builder', password: 'correct-horse-battery' };
export const basic = `Basic ${btoa(`${login.username}:${login.password}`)}`;

/** A server on loopback that notes every request. */
export async function listen(handler, tls = undefined) {
  const requests = [];
  const { url, stop } = await serveOnLoopback((request, response) => {
    requests.push(request);
    handler(request, response);
  }, tls);
  onTestFinished(stop);
  return { origin: url, requests };
}

/** A git server that wants `login`. `intercept` may answer a request itself, by returning true. */
export async function privateServer(intercept = (_request, _response) => false) {
  const root = scratchFolder('server');
  const git = gitHttpHandler({ root, authorize: (request) => request.headers.authorization === basic });
  const server = await listen((request, response) => intercept(request, response) || git(request, response));
  const repository = (name) => ({
    ...createRepository(join(root, `${name}.git`)),
    remote: { url: `${server.origin}/${name}.git`, login },
  });
  return { ...server, repository };
}
