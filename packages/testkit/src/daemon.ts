import { randomBytes } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from '@dymploy/client';
import { isFinished, type Job } from '@dymploy/core';
import { dymploy, startDymploy } from './cli.ts';
import { createRepository, git } from './git.ts';
import { type Background, freePort, until } from './process.ts';
import { scratchFolder, secretFile } from './scratch.ts';

const POST_RECEIVE = new URL('../../../examples/post-receive', import.meta.url);

type Settings = Record<string, unknown>;

export interface DaemonOptions {
  /** Merged over a working configuration: maps key by key, lists whole; `undefined` removes a key. */
  config?: Settings;
  env?: NodeJS.ProcessEnv;
  nodeFlags?: string[];
  /** An installed `dymploy` to run, in place of the checkout's. */
  executable?: string;
}

export type TestDaemon = Awaited<ReturnType<typeof startDaemon>>;

/** The built daemon, on a `git` provider whose policy allows everything of the owner `acme`. */
export async function startDaemon({ config = {}, env, executable, nodeFlags }: DaemonOptions = {}) {
  const folder = scratchFolder('daemon');
  const configPath = join(folder, 'config.yaml');
  const repositories = join(folder, 'git');
  const secret = randomBytes(24).toString('hex');
  const secretPath = secretFile(secret);
  const defaults = {
    listen: `127.0.0.1:${await freePort()}`,
    control_socket: join(folder, 'control.sock'),
    data_dir: join(folder, 'data'),
    runner: { kind: 'host' },
    webhooks: { git: { secret_file: secretPath, url: repositories } },
    policy: [{ provider: 'git', owner: 'acme', repositories: ['*'], branches: ['*'], tags: ['*'] }],
  };
  const initial = merge(defaults, config) as typeof defaults;
  const { control_socket: socket, data_dir: dataDir } = initial;
  const url = `http://${initial.listen}`;
  const client = createClient({ socket });
  let running: Background;
  let earlierOutput = '';

  /** Writes the starting configuration with these changes. It does not reload. */
  function writeConfig(changes: Settings = {}): void {
    writeFileSync(configPath, JSON.stringify(merge(initial, changes), null, 2), { mode: 0o600 });
  }

  async function start(): Promise<void> {
    // A daemon that is killed cannot remove its temporary folders.
    const options = { env: { TMPDIR: folder, ...env }, executable, nodeFlags };
    running = startDymploy(['serve', '--config', configPath], options);
    const { child } = running;
    const hasExited = () => child.exitCode !== null || child.signalCode !== null;
    const answers = async () =>
      (await client.status()).pid === child.pid && (await fetch(`${url}/healthz`)).ok;
    await until('the daemon to start', () => hasExited() || answers());
    if (hasExited()) throw new Error(`the daemon did not start:\n${running.output()}`);
  }

  mkdirSync(repositories);
  writeConfig();
  await start();

  return {
    url,
    socket,
    configPath,
    dataDir,
    /** The `git` provider's webhook secret, and the folder of its bare repositories. */
    secret,
    repositories,
    client,
    writeConfig,
    cli: (...args: string[]) => dymploy([...args, '--socket', socket], { env, executable }),
    /** The current `dymploy serve`. */
    process: () => running,
    /** The end of its log, across restarts. */
    output: () => earlierOutput + running.output(),
    stop: (signal?: NodeJS.Signals) => running.stop(signal),

    /** Stops it, if it still runs, and starts it on the same data, port and socket. */
    async restart(signal?: NodeJS.Signals): Promise<void> {
      await running.stop(signal);
      earlierOutput += running.output();
      await start();
    },

    /** `shop` or `owner/shop`. A push to it reaches the daemon, unless `hook` is false. */
    repository(name = 'shop', { hook = true } = {}) {
      const path = name.includes('/') ? name : `acme/${name}`;
      const repository = createRepository(join(repositories, `${path}.git`));
      if (hook) installHook(repository.bare, { url, secretPath });
      return { ...repository, name: `git/${path}` };
    },

    /** Waits until the job with this id, or the newest one that matches, has ended. */
    finished(which: string | ((job: Job) => boolean)): Promise<Job> {
      return until(`a finished job (${which})`, async () => {
        const job = typeof which === 'string' ? await client.job(which) : (await client.jobs()).find(which);
        return job && isFinished(job) && job;
      });
    },
  };
}

function installHook(bare: string, { url, secretPath }: { url: string; secretPath: string }): void {
  const hook = join(bare, 'hooks', 'post-receive');
  mkdirSync(join(bare, 'hooks'), { recursive: true });
  copyFileSync(POST_RECEIVE, hook);
  chmodSync(hook, 0o755);
  git(bare, 'config', 'dymploy.url', `${url}/hooks/git`);
  git(bare, 'config', 'dymploy.secretFile', secretPath);
}

function merge(base: Settings, changes: Settings): Settings {
  const isMap = (value: unknown): value is Settings => value?.constructor === Object;
  const merged = { ...base };
  for (const [key, value] of Object.entries(changes)) {
    merged[key] = isMap(base[key]) && isMap(value) ? merge(base[key], value) : value;
  }
  return merged;
}
