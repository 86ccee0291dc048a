import { readFileSync } from 'node:fs';
import { HOUR, MIB, MINUTE, SECOND } from '@dymploy/core';
import { createCertificate } from '@dymploy/testkit/certificates';
import { sendJson, serveOnLoopback } from '@dymploy/testkit/loopback-server';
import { fromDebian } from '@dymploy/testkit/requirement';
import { secretFile } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createForgeApi, ForgeError, readConnection } from '../src/index.ts';

const request = { path: '/x', authorization: 'Bearer hunter2' };

async function serve(handler, tls) {
  const server = await serveOnLoopback(handler, tls);
  onTestFinished(server.stop);
  const api = (settings) =>
    createForgeApi(readConnection('work', { url: server.url, ...settings }), server.url);
  return { ...server, api, failure: (signal) => api()(request, signal).catch((error) => error) };
}

test.for([
  [500, {}, false, undefined],
  [401, {}, false, undefined],
  [409, {}, false, undefined],
  [403, {}, true, undefined],
  [422, {}, true, undefined],
  [429, {}, false, MINUTE],
  [429, { 'retry-after': '0' }, false, SECOND],
  [403, { 'retry-after': '7' }, false, 7 * SECOND],
  [503, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, false, HOUR],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '4102444800' }, false, HOUR],
  [403, { 'x-ratelimit-remaining': '9', 'x-ratelimit-reset': '4102444800' }, true, undefined],
])('sorts an answer of %i with %j', async ([status, headers, permanent, retryAfter]) => {
  const { failure, url } = await serve((_, response) =>
    sendJson(response, status, { message: 'Bad hunter2\x1b[2J' }, headers),
  );
  const error = await failure();
  expect(error).toBeInstanceOf(ForgeError);
  expect(error).toMatchObject({ status, permanent, retryAfter });
  expect(error.message).toBe(`work: GET ${url}/x answered ${status}: Bad *** [2J`);
});

test('follows no redirect', async () => {
  const elsewhere = vi.fn((_, response) => sendJson(response, 200, {}));
  const location = (await serve(elsewhere)).url;
  const { failure } = await serve((_, response) => sendJson(response, 307, {}, { location }));
  expect((await failure()).message).toContain('a redirect');
  expect(elsewhere).not.toHaveBeenCalled();
});

test('takes neither a login page nor a flood for an answer', async () => {
  const page = await serve((_, response) => response.end('<html>'));
  expect((await page.failure()).message).toContain('200 without JSON');
  const flood = await serve((_, response) => sendJson(response, 200, 'x'.repeat(17 * MIB)));
  expect((await flood.failure()).message).toMatch(/exceeded max size/);
});

test('gives up on silence, when told or at its own limit', async () => {
  const controller = new AbortController();
  const late = new Error('late');
  expect(await (await serve(() => controller.abort(late))).failure(controller.signal)).toBe(late);

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const silent = await serve(() => vi.advanceTimersByTime(20 * SECOND));
  expect(await silent.failure()).toMatchObject({
    permanent: false,
    message: expect.stringContaining('within 20 s'),
  });
});

suiteNeeding([fromDebian(['openssl'], ['openssl'])], 'a private certificate', () => {
  test('is trusted through ca_file alone, however the file was saved', async () => {
    const certificate = createCertificate();
    const { api, failure } = await serve((_, response) => sendJson(response, 200, [1]), certificate);
    expect((await failure()).message).toMatch(/self-signed/);
    const ca_file = secretFile(`\ufeff${readFileSync(certificate.caFile, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(await api({ ca_file })(request)).toEqual([1]);
  });
});
