import { formatDuration, messageOf, SECOND, unlessAborted, withDeadline } from '@dymploy/core';
import type { Requirement } from '@dymploy/testkit/requirement';
import type { Defer } from '@dymploy/testkit/script';
import { type Random, seeded } from './random.ts';
import type { Sizes } from './sizes.ts';

const SHOWN_BREACHES = 5;

/** A way in which a promise was broken; anything but text means that it was not. */
export type Breach = string | false | undefined;

export interface Soak {
  sizes: Sizes;
  random: Random;
  /** Runs when the part ends, last first. */
  defer: Defer;
  /** Stops the service when the part ends. */
  use<Service extends { stop(): unknown }>(starting: Promise<Service>): Promise<Service>;
  /** Ends the part as skipped unless the machine has all of these. */
  needs(...requirements: Requirement[]): void;
  check(promise: string, breaches: Breach[]): void;
  note(figures: string): void;
}

export type Part = (soak: Soak) => Promise<void>;

class Unmet extends Error {}

/** Prints what the part checks, and resolves to whether all of it held. */
export async function runPart(
  name: string,
  part: Part,
  { seed, sizes, defer }: { seed: string; sizes: Sizes; defer: Defer },
): Promise<boolean> {
  const began = performance.now();
  const say = (word: string, text: string) => console.log(`${word.padEnd(8)}${name}: ${text}`);
  const cleanUps: (() => unknown)[] = [];
  let held = true;

  function check(promise: string, breaches: Breach[]): void {
    const found = breaches.filter(Boolean);
    say(found.length ? 'BROKEN' : 'ok', promise);
    for (const breach of found.slice(0, SHOWN_BREACHES))
      console.log(`${breach}`.replace(/^/gm, ' '.repeat(10)));
    if (found.length > SHOWN_BREACHES) say('', `and ${found.length - SHOWN_BREACHES} more`);
    held &&= found.length === 0;
  }

  async function cleanUp(): Promise<void> {
    for (let next = cleanUps.pop(); next; next = cleanUps.pop()) {
      await Promise.resolve()
        .then(next)
        .catch((error) => check('its services stop', [messageOf(error)]));
    }
  }

  const soak: Soak = {
    sizes,
    random: seeded(`${seed} ${name}`),
    check,
    note: (figures) => say('', figures),
    defer: (work) => void cleanUps.push(work),
    async use(starting) {
      const service = await starting;
      cleanUps.push(() => service.stop());
      return service;
    },
    needs(...requirements) {
      const unmet = requirements.map((requirement) => requirement()).filter(Boolean);
      if (unmet.length > 0) throw new Unmet(unmet.join('; '));
    },
  };

  defer(cleanUp);
  const expired = () => new Error(`it did not end within ${formatDuration(sizes.timeLimit)}`);
  try {
    await withDeadline({ milliseconds: sizes.timeLimit, expired }, (signal) =>
      unlessAborted(part(soak), signal),
    );
    say('', `ended after ${Math.round((performance.now() - began) / SECOND)} s`);
  } catch (error) {
    if (error instanceof Unmet && process.env.CI !== 'true') say('skipped', error.message);
    else check('it runs to its end', [messageOf(error)]);
  }
  await cleanUp();
  return held;
}
