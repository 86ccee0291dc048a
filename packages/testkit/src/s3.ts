import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import aws4 from 'aws4';
import { type Background, freePort, startProcess, until } from './process.ts';
import { findProgram, fromConda } from './requirement.ts';
import { scratchFolder, secretFile, writeFiles } from './scratch.ts';

export const GARAGE = fromConda('garage', ['garage']);
export const MINIO = fromConda('minio', ['minio-server']);

const BUCKET = 'site';

export type S3Server = ReturnType<typeof describeServer>;

/** A real Garage with one empty bucket. Like MinIO below, it also answers as `<bucket>.localhost`. */
export async function startGarage(): Promise<S3Server> {
  const [port, rpcPort] = await Promise.all([freePort(), freePort()]);
  const folder = scratchFolder('garage');
  const config = `metadata_dir = "${folder}/meta"
data_dir = "${folder}/data"
replication_factor = 1
rpc_bind_addr = "127.0.0.1:${rpcPort}"
rpc_public_addr = "127.0.0.1:${rpcPort}"
rpc_secret = "${randomBytes(32).toString('hex')}"
[s3_api]
s3_region = "garage"
api_bind_addr = "127.0.0.1:${port}"
root_domain = ".localhost"
`;
  const flags = ['-c', join(writeFiles(folder, { 'garage.toml': config }), 'garage.toml')];
  const garage = async (...args: string[]) =>
    (await promisify(execFile)(findProgram('garage') ?? 'garage', [...flags, ...args])).stdout;
  const background = startProcess('garage', [...flags, 'server'], { env: { RUST_LOG: 'warn' } });
  const server = describeServer(background, port, 'garage', newCredentials());
  return setUp(server, async () => {
    const { accessKeyId, secretAccessKey } = server.credentials;
    await until('Garage', () => garage('status'));
    const [node = ''] = (await garage('node', 'id', '-q')).split('@');
    await garage('layout', 'assign', '-z', 'test', '-c', '20G', node);
    await garage('layout', 'apply', '--version', '1');
    await garage('bucket', 'create', BUCKET);
    await garage('key', 'import', '--yes', accessKeyId, secretAccessKey);
    await garage('bucket', 'allow', '--read', '--write', '--key', accessKeyId, BUCKET);
    await until('the bucket', server.keys);
  });
}

export async function startMinio(): Promise<S3Server> {
  const port = await freePort();
  const folder = scratchFolder('minio');
  const credentials = newCredentials();
  const env = {
    HOME: folder,
    MINIO_ROOT_USER: credentials.accessKeyId,
    MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
    MINIO_DOMAIN: 'localhost',
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
  };
  const args = ['server', '--quiet', '--address', `127.0.0.1:${port}`, join(folder, 'data')];
  const server = describeServer(startProcess('minio', args, { env }), port, 'us-east-1', credentials);
  return setUp(server, () => until('MinIO', async () => (await server.request('PUT', '')).ok));
}

async function setUp(server: S3Server, work: () => Promise<unknown>): Promise<S3Server> {
  await work().catch(async (error) => {
    await server.stop();
    throw error;
  });
  return server;
}

function newCredentials() {
  return {
    accessKeyId: `GK${randomBytes(12).toString('hex')}`,
    secretAccessKey: randomBytes(32).toString('hex'),
  };
}

function describeServer(
  background: Background,
  port: number,
  region: string,
  credentials: ReturnType<typeof newCredentials>,
) {
  const host = `127.0.0.1:${port}`;
  const lines = `S3_ACCESS_KEY_ID=${credentials.accessKeyId}\nS3_SECRET_ACCESS_KEY=${credentials.secretAccessKey}\n`;

  /** A signed request that shares no code with the product. `rest` follows the bucket's name, encoded. */
  function request(method: string, rest: string, body?: string, headers: Record<string, string> = {}) {
    const path = `/${BUCKET}${rest}`;
    const signed = aws4.sign({ service: 's3', region, host, method, path, body, headers }, credentials);
    return fetch(`http://${host}${path}`, {
      method,
      body,
      headers: signed.headers as Record<string, string>,
    });
  }

  return {
    settings: {
      endpoint: `http://${host}`,
      bucket: BUCKET,
      region,
      credentials_file: secretFile(lines),
      addressing: 'auto' as const,
    },
    port,
    credentials,
    request,
    /** `undefined` if there is no such object. */
    async read(key: string) {
      const percent = (text: string) => Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
      const response = await request('GET', `/${key.replace(/[^\w./~-]+/g, percent)}`);
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.status === 404) return undefined;
      if (!response.ok) throw new Error(`cannot read ${key}: ${bytes}`);
      return { bytes, text: bytes.toString(), headers: Object.fromEntries(response.headers) };
    },
    async keys(): Promise<string[]> {
      const keys: string[] = [];
      for (let more = true; more; ) {
        const after = keys.length ? `&start-after=${encodeURIComponent(keys.at(-1) ?? '')}` : '';
        const response = await request('GET', `?list-type=2&encoding-type=url${after}`);
        const xml = await response.text();
        if (!response.ok) throw new Error(`cannot list the bucket: ${xml}`);
        for (const [, key = ''] of xml.matchAll(/<Key>(.*?)</g))
          keys.push(decodeURIComponent(key.replaceAll('+', ' ')));
        more = xml.includes('<IsTruncated>true');
      }
      return keys;
    },
    stop: async () => void (await background.stop('SIGKILL')),
  };
}
