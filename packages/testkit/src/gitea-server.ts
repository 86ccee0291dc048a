import { execFile } from 'node:child_process';
import { chmodSync, chownSync, constants, copyFileSync, linkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, startProcess, until } from './process.ts';
import { findProgram, fromConda, isRoot } from './requirement.ts';
import { scratchFolder, writeFiles } from './scratch.ts';

export const GITEA = fromConda('gitea', ['gitea']);

const NOBODY = 65534;

/** Runs a real Gitea on loopback with these users, and gives a token of each. */
export async function runGitea(users: string[]) {
  const folder = scratchFolder('gitea');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(writeFiles(folder, { 'app.ini': appIni(folder, port) }), 'app.ini');
  const program = reachableCopy(findProgram('gitea') ?? 'gitea', folder);
  // Gitea refuses to run as root.
  if (isRoot) for (const path of [folder, config]) chownSync(path, NOBODY, NOBODY);
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: 'gitea' },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const run = async (line: string) =>
    (await promisify(execFile)(program, ['-c', config, ...line.split(' ')], options)).stdout;

  await run('migrate');
  const tokens: string[] = [];
  for (const user of users) {
    const flags = '--random-password --must-change-password=false --access-token --access-token-scopes all';
    const output = await run(`admin user create --username ${user} --email ${user}@example.test ${flags}`);
    tokens.push(/\b[0-9a-f]{40}\b/.exec(output)?.[0] ?? '');
  }
  const server = startProcess(program, ['-c', config, 'web'], options);
  const stop = async () => void (await server.stop('SIGKILL'));
  await until('Gitea', async () => (await fetch(`${url}/api/v1/version`)).ok).catch(async (cause) => {
    await stop();
    throw new Error(`Gitea did not start:\n${server.output()}`, { cause });
  });
  return { url, tokens, stop, output: server.output };
}

/** Our own download may lie in root's home, which the server's user cannot enter. */
function reachableCopy(program: string, folder: string): string {
  if (!isRoot) return program;
  const copy = join(folder, 'gitea');
  try {
    linkSync(program, copy);
  } catch {
    copyFileSync(program, copy, constants.COPYFILE_FICLONE);
    chmodSync(copy, 0o755);
  }
  return copy;
}

function appIni(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[queue]
TYPE = channel
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;
}
