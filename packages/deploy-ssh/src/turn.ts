// Deployments of one owner take turns on the machine, whoever starts them. Each writes its file before it looks
// for the others', so of two that come together at least one sees the other.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ahead, shellQuote, UserError, unlessAborted } from '@dymploy/core';
import type { TurnRequest } from '@dymploy/deploy';
import { answering, type Control } from './control.ts';
import { endCommands } from './end-commands.ts';
import type { SshLimits } from './settings.ts';
import {
  readTurns,
  removalScript,
  type SeenTurn,
  type TurnPlace,
  turnFunctions,
  turnTag,
} from './turn-scripts.ts';

const POLL = 400;
/** Starts the id of every turn of this process, which knows for sure which of those are still connected. */
const PROCESS = randomBytes(8).toString('hex');
const connected = new Set<Turn>();
let issued = 0;

export interface Turn extends TurnPlace {
  id: string;
  /** Starts the tags of this connection's shells. */
  connectionTag: string;
  /** An earlier connection had it, so its file must still be there. */
  resumed: boolean;
  lost: AbortSignal;
}

export function turnFor(place: TurnPlace, lost: AbortSignal, resumes: string | undefined): Turn {
  const id = resumes ?? PROCESS + (++issued).toString(16);
  const connectionTag = `${turnTag(id)}${(++issued).toString(16)}:`;
  const turn = { ...place, id, connectionTag, resumed: !!resumes, lost };
  if (!lost.aborted) connected.add(turn);
  lost.addEventListener('abort', () => connected.delete(turn));
  return turn;
}

/** The first request travels with the start of the control shell, and so costs no round trip. */
export function greetingFor(turn: Turn): string {
  const ifNeverTaken = turn.resumed ? '' : `trap ${shellQuote(removalScript(turn, turn.id))} EXIT`;
  return answering(`${turnFunctions(turn, turn.id)}\n${ifNeverTaken}\n${request(turn, 'beat 0')}`);
}

/** Keeps the turn alive until the connection is lost. The result is `Connection.takeTurn`. */
export function keepTurn(turn: Turn, control: Control, limits: SshLimits) {
  const { lost } = turn;
  let [beats, holder] = [0, ''];
  const beat = () => `beat ${shellQuote(`${++beats} ${holder}`)}`;
  const pulse = setInterval(() => control.tell(beat()), limits.silence / 6).unref();
  lost.addEventListener('abort', () => clearInterval(pulse));
  if (lost.aborted) clearInterval(pulse);
  // A dymploy that hears nothing gives up sooner than this.
  const isAlive = watchNotes(limits.silence * 1.5);

  async function judge(answer: Promise<string>) {
    const askedAt = performance.now();
    const seen = readTurns(await answer);
    const others = seen.filter(({ id }) => id !== turn.id);
    if (others.length === seen.length) throw withoutFile(turn);
    const [rival] = others.filter((other) => isAlive(other, askedAt));
    if (rival && !turn.resumed) control.tell(removalScript(turn, turn.id));
    return { rival, others };
  }
  const first = ahead(judge(control.greeted));

  return async ({ name, onWait, signal }: TurnRequest): Promise<number> => {
    lost.throwIfAborted();
    holder = name;
    let { rival, others } = await unlessAborted(first, signal);
    while (rival) {
      onWait(rival.note.replace(/^\d* ?/, ''));
      await unlessAborted(sleep(POLL * (0.5 + Math.random())), signal);
      ({ rival, others } = await judge(control.ask(request(turn, beat()), signal)));
    }
    control.tell(`trap - EXIT; ${beat()}`);
    let ended = 0;
    for (const { id } of turn.resumed ? [turn, ...others] : others) {
      const selection = { tagged: turnTag(id), except: turn.connectionTag, signal };
      ended += await endCommands(control, limits, selection);
      if (id !== turn.id) await control.ask(removalScript(turn, id), signal);
    }
    return ended;
  };
}

function request({ resumed }: Turn, beat: string): string {
  return `${resumed ? '' : 'create; '}${beat}; look`;
}

/**
 * The server may take hours to notice that a connection is dead, so a note that stands still counts as its end.
 * That is judged by when it was asked for: a pause of this process makes an answer old, not the other silent.
 */
function watchNotes(patience: number): (turn: SeenTurn, askedAt: number) => boolean {
  const heard = new Map<string, { note: string; at: number }>();
  return (turn, askedAt) => {
    const { id, note } = turn;
    if (id.startsWith(PROCESS)) return [...connected].some((own) => own.id === id);
    const known = heard.get(id);
    const last = known?.note === note ? known : { note, at: performance.now() };
    heard.set(id, last);
    return turn.connected && askedAt - last.at < patience;
  };
}

function withoutFile({ resumed, uploadDir }: Turn): UserError {
  return new UserError(
    resumed
      ? 'its turn there is over, so another deployment may have come in between'
      : `no file can be made in the login directory or in ${uploadDir}: check the free space, and that the user may write there`,
    'unavailable',
  );
}
