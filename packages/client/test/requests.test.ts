import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ApiError, createClient } from '@dymploy/client';
import { ROUTES } from '@dymploy/client/routes';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { Check, Create } from 'typebox/value';
import { expect, test } from 'vitest';
import { answer, faultyDaemon } from './faulty-daemon.ts';

const echo = async (request, response) =>
  answer(response, 200, { url: request.url, headers: request.headers, body: await text(request) });

test('ids, queries and user names travel as data', async () => {
  const { socket } = await faultyDaemon({ onRequest: echo });
  const client = createClient({ socket }, { user: 'zoë\r\nx: y' });
  expect(await client.abort('a/b?c$&', { reason: 'é' })).toMatchObject({
    url: '/v1/jobs/a%2Fb%3Fc%24%26/abort',
    headers: { 'x-dymploy-user': 'zo%C3%AB%0D%0Ax%3A%20y' },
    body: '{"reason":"é"}',
  });
  expect((await client.jobs({ name: 'a&b#c', state: undefined })).url).toBe('/v1/jobs?name=a%26b%23c');
});

test('a URL gets the public prefix and the token', async () => {
  const { url } = await faultyDaemon({ onRequest: echo, tcp: true });
  expect(await createClient({ url: `${url}/ci/`, token: 'secret' }).status()).toMatchObject({
    url: '/ci/api/v1/status',
    headers: { authorization: 'Bearer secret' },
  });
});

test("a refusal keeps the daemon's words, and a proxy's page is left out", async () => {
  const { socket } = await faultyDaemon({
    onRequest: (request, response) =>
      request.method === 'POST'
        ? answer(response, 422, { error: 'no' })
        : response.writeHead(502).end('<html>'),
  });
  const client = createClient({ socket });
  await expect(client.reload()).rejects.toEqual(new ApiError(422, 'no'));
  await expect(client.status()).rejects.toEqual(new ApiError(502, 'the daemon answered 502 Bad Gateway'));
  await expect(client.events().next()).rejects.toMatchObject({ status: 502 });
});

test('no daemon, a silent one and one that hangs up are told apart', async () => {
  const absent = createClient({ socket: join(scratchFolder(), 'none.sock') });
  await expect(absent.status()).rejects.toMatchObject({ problem: 'absent' });

  const silent = createClient(await socketOf({}), { timeout: 50 });
  await expect(silent.status()).rejects.toMatchObject({ problem: 'timeout' });
  await expect(silent.events().next()).rejects.toMatchObject({ problem: 'timeout' });

  const halfway = await socketOf({ onRequest: (_, response) => response.write('{') });
  await expect(createClient(halfway, { timeout: 50 }).status()).rejects.toMatchObject({ problem: 'timeout' });

  const rude = createClient(await socketOf({ onRequest: (request) => request.socket.destroy() }));
  await expect(rude.status()).rejects.toMatchObject({ problem: 'dropped' });
});

test('every body refuses unknown fields, and only reading is public', () => {
  for (const route of Object.values(ROUTES)) {
    if (route.public) expect(route.method).toBe('GET');
    if (!route.body) continue;
    const least = Create(route.body);
    expect(Check(route.body, least)).toBe(true);
    expect(Check(route.body, { ...least, surprise: 1 })).toBe(false);
  }
  expect(ROUTES.artifact.public).toBe(false);
});

async function socketOf(behaviour) {
  return { socket: (await faultyDaemon(behaviour)).socket };
}
