// Reads a live release as a web server would, until told to stop.
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';

const { current, names, stop } = workerData;
const problems = [];
const seen = new Set();
while (Atomics.wait(stop, 0, 0, 0.1) === 'timed-out') {
  try {
    const release = realpathSync(current);
    const versions = new Set(names.map((name) => readFileSync(join(release, name), 'utf8')));
    if (versions.size > 1) problems.push(`mixed: ${[...versions]}`);
    seen.add(release);
  } catch (error) {
    problems.push(error.message);
  }
}
parentPort.postMessage({ problems, seen });
