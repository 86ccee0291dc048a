import { formatDuration, MINUTE, messageOf, UserError } from '@dymploy/core';
import type { ImageJob } from './job.ts';
import { findLogin, type Login, registryOf } from './logins.ts';
import { messages } from './streams.ts';

const STALL_LIMIT = 5 * MINUTE;

interface TransferMessage {
  id?: string;
  status?: string;
  progressDetail?: { current?: number; total?: number };
}

/** A login that cannot be read is no reason to fail on a public image. */
export async function loginFor(
  { build, settings, reporter }: ImageJob,
  registry: string,
): Promise<Login | undefined> {
  if (build.untrusted || build.withoutLogins) return undefined;
  return findLogin(registry, settings.env).catch((error) => {
    reporter.log(`going on without a login: ${messageOf(error)}`);
    return undefined;
  });
}

/** Without a tag the engine would pull every tag. */
export function withTag(reference: string): string {
  return /[:@][^/]*$/.test(reference) ? reference : `${reference}:latest`;
}

export function repositoryOf(reference: string): string {
  return reference.replace(/[:@][^/]*$/, '');
}

export async function pull(job: ImageJob, reference: string): Promise<void> {
  job.reporter.log(`pulling ${reference}`);
  const query = { fromImage: withTag(reference) };
  await transfer(job, reference, { path: '/images/create', query, label: `pull ${reference}` });
}

/** Resolves to the digest that the registry has stored. */
export async function push(job: ImageJob, repository: string, tag: string): Promise<string> {
  job.reporter.log(`pushing ${repository}:${tag}`);
  const request = { path: `/images/${repository}/push`, query: { tag }, label: `push ${repository}` };
  const digest = await transfer(job, repository, request);
  if (!digest) throw new UserError('the registry named no digest');
  return digest;
}

/** Rejects unless the registry itself gives out this image, whatever the engine has stored. */
export async function askRegistry(job: ImageJob, reference: string): Promise<void> {
  const headers = await loginHeader(job, reference);
  const request = {
    method: 'GET',
    path: `/distribution/${withTag(reference)}/json`,
    headers,
    statusCodes: { 200: true },
  };
  await job.engine.slowCall(
    (docker) =>
      new Promise((resolve, reject) => {
        const abortSignal = job.signal;
        docker.modem.dial({ ...request, abortSignal }, (error, answer) =>
          error ? reject(error) : resolve(answer),
        );
      }),
    job.signal,
  );
}

async function loginHeader(job: ImageJob, reference: string): Promise<Record<string, string>> {
  const encoded = Buffer.from(JSON.stringify((await loginFor(job, registryOf(reference))) ?? {}));
  // The engine wants the URL alphabet with padding, which Node's base64url leaves out.
  return { 'X-Registry-Auth': encoded.toString('base64').replaceAll('+', '-').replaceAll('/', '_') };
}

async function transfer(
  job: ImageJob,
  reference: string,
  { label, ...request }: { path: string; query: Record<string, string>; label: string },
): Promise<string | undefined> {
  const stalled = new AbortController();
  const stall = () => stalled.abort(new UserError(`nothing moved for ${formatDuration(STALL_LIMIT)}`));
  const timer = setTimeout(stall, STALL_LIMIT);
  const signal = AbortSignal.any([job.signal, stalled.signal]);
  const layers = new Map<string | undefined, { done: number; total: number }>();
  let digest: string | undefined;
  try {
    const stream = await job.engine.stream(
      { ...request, headers: await loginHeader(job, reference) },
      signal,
    );
    for await (const { id, status = '', progressDetail } of messages<TransferMessage>(
      job.engine,
      stream,
      signal,
    )) {
      timer.refresh();
      digest = /digest: (sha256:\w+)/i.exec(status)?.[1] ?? digest;
      const total = progressDetail?.total ?? layers.get(id)?.total;
      if (!total) continue;
      const moving = status === 'Downloading' || status === 'Pushing';
      if (!moving && !layers.has(id)) continue;
      layers.set(id, { total, done: moving ? Math.min(progressDetail?.current ?? 0, total) : total });
      const sum = (key: 'done' | 'total') => [...layers.values()].reduce((all, layer) => all + layer[key], 0);
      job.reporter.progress({ label, done: sum('done'), total: sum('total') });
    }
    return digest;
  } finally {
    clearTimeout(timer);
  }
}
