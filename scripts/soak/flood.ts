import { randomBytes } from 'node:crypto';
import type { Push } from './history.ts';
import type { Rig } from './rig.ts';

const SENDERS = 16;

/** Announces a made-up commit for each of these repositories, several at once. For a `DRY_RUN` daemon. */
export async function flood(rig: Rig, names: string[]): Promise<Push[]> {
  const pushes: Push[] = [];
  const rest = names.values();
  async function send(): Promise<void> {
    for (const short of rest) {
      const [name, commit] = [`git/acme/${short}`, randomBytes(20).toString('hex')];
      pushes.push({ name, ref: 'refs/heads/main', commit, answer: await rig.announce(name, commit) });
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, send));
  return pushes;
}

export function refusals(pushes: Push[]): string[] {
  return pushes
    .filter(({ answer }) => answer !== 202)
    .map(({ name, answer }) => `${name} was answered ${answer}`);
}
