import { Agent } from 'node:http';
import { findEngine } from '@dymploy/runner-docker';
import type Docker from 'dockerode';

/** A client of the engine at `host`, or of the one that dymploy would find. */
export async function dockerClient(host?: string, timeout = 120_000): Promise<Docker> {
  const { default: Client } = await import('dockerode');
  const { tls, ...address } = await findEngine(host ? { DOCKER_HOST: host } : process.env);
  const transport = tls ? { protocol: 'https', ...tls } : { protocol: 'http', agent: new Agent() };
  return new Client({ host: undefined, ...address, ...transport, timeout } as Docker.DockerOptions);
}

/** Waits for a pull, push or import, and rejects with the error that it reports. */
export async function completed(progress: Promise<NodeJS.ReadableStream>): Promise<void> {
  let text = '';
  for await (const chunk of await progress) text += chunk;
  const failure = text.split('\n').find((line) => line.includes('"errorDetail"'));
  if (failure) throw new Error(JSON.parse(failure).errorDetail.message);
}
