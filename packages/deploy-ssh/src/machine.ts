import type { Connection, Machine } from '@dymploy/deploy';
import { readPrivateKey } from './keys.ts';
import { readHostKeys } from './known-hosts.ts';
import { type Link, openRoute } from './link.ts';
import { run } from './run.ts';
import { LIMITS, route, type SshLimits, type SshSettings } from './settings.ts';
import { openShellPool } from './shell-pool.ts';
import { greetingFor, keepTurn, turnFor } from './turn.ts';
import { removalScript } from './turn-scripts.ts';
import { upload } from './upload.ts';

export function createSshMachine(settings: SshSettings, overrides: Partial<SshLimits> = {}): Machine {
  const limits = { ...LIMITS, ...overrides };

  async function connect(owner: string, signal: AbortSignal, resumes?: string): Promise<Connection> {
    if (!/^[\w.-]+$/.test(owner)) throw new Error(`not a valid owner: ${JSON.stringify(owner)}`);
    const logIn = () => openRoute(route(settings), { limits, signal }) as Promise<Link>;
    const link = await logIn();
    const turn = turnFor({ owner, uploadDir: settings.upload_dir }, link.lost, resumes);
    const shells = {
      connectionTag: turn.connectionTag,
      greeting: greetingFor(turn),
      limits,
      logInAgain: logIn,
    };
    const pool = await openShellPool(link, shells, signal).catch((error) => {
      link.close();
      throw error;
    });
    return {
      home: pool.home,
      turn: turn.id,
      takeTurn: keepTurn(turn, pool.control, limits),
      endTurnScript: removalScript(turn, turn.id),
      run: (command) => run(pool, command),
      upload: (request) => upload(pool, request),
      close: link.close,
    };
  }

  return { kind: 'machine', uploadDir: settings.upload_dir, connect };
}

/** Rejects with a `UserError` if a key or known_hosts file is unusable. Does not connect. */
export async function checkSshFiles(settings: SshSettings): Promise<void> {
  for (const login of route(settings)) {
    await readPrivateKey(login.key_file);
    await readHostKeys(login.known_hosts, login);
  }
}
