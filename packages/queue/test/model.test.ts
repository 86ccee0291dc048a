import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openTestQueue, wanted } from './harness.ts';

const rare = fc.constantFrom(false, false, false, false, true);
const newJob = fc.record({
  repo: fc.constantFrom('a', 'A', 'b', 'c'),
  ref: fc.constantFrom('refs/heads/main', 'refs/heads/next'),
  urgent: rare,
  supersedes: rare,
});
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ enqueue: fc.array(newJob, { minLength: 1, maxLength: 4 }) }) },
  { weight: 4, arbitrary: fc.record({ end: fc.nat(), code: fc.constantFrom(0, 5) }) },
  { weight: 2, arbitrary: fc.record({ abort: fc.nat() }) },
  { weight: 1, arbitrary: fc.constant({ crash: true }) },
);
const settings = fc.record({
  max_concurrent: fc.integer({ min: 1, max: 3 }),
  max_pending: fc.integer({ min: 2, max: 8 }),
  on_busy: fc.constantFrom('queue', 'coalesce', 'reject'),
});

test('the queue does what a plain list of jobs would', async () => {
  const property = fc.asyncProperty(settings, fc.array(step, { minLength: 10, maxLength: 30 }), play);
  await fc.assert(property, { seed: 11, numRuns: 60 });
});

async function play(settings, steps) {
  const model = createModel(settings);
  let real = await openTestQueue({ settings });
  real.queue.start();
  for (const step of steps) {
    const ids = (await real.queue.list({})).map(({ id }) => id).reverse();
    const pick = (n, ...states) => {
      const jobs = model.inState(...states);
      const job = jobs[n % jobs.length];
      return { job, id: ids[model.jobs.indexOf(job)] };
    };
    if (step.enqueue) {
      // Asked for together, so that they share a commit, and only then may any start.
      const answers = step.enqueue.map(({ repo, ...more }) =>
        real.queue.enqueue(wanted(repo, more)).then(
          ({ number }) => number,
          ({ reason }) => reason,
        ),
      );
      expect(await Promise.all(answers)).toEqual(step.enqueue.map(model.enqueue));
    } else if (step.crash) {
      await real.store.close();
      real = await openTestQueue({ settings, folder: real.folder });
      real.queue.start();
      for (const job of model.inState('running')) job.state = 'interrupted';
    } else if ('abort' in step) {
      const { job, id } = pick(step.abort, 'queued', 'running');
      if (job) await real.queue.abort(id, 'model').then(() => model.stop(job));
    } else {
      const { job, id } = pick(step.end, 'running');
      real.runs.get(id)?.end(step.code);
      if (job) job.state = step.code === 0 ? 'succeeded' : job.stopping ? 'aborted' : 'failed';
    }
    model.schedule();
    await real.settle();
    const brief = ({ number, state }) => `${number} ${state}`;
    expect((await real.queue.list({})).reverse().map(brief)).toEqual(model.jobs.map(brief));
    expect(real.queue.active().map(({ job }) => brief(job))).toEqual(
      model.inState('queued', 'running').reverse().map(brief),
    );
    expect(real.queue.counts()).toEqual({
      queued: model.inState('queued').length,
      running: model.inState('running').length,
    });
  }
  await real.store.close();
}

function createModel({ max_concurrent, max_pending, on_busy }) {
  const jobs = [];
  const inState = (...states) => jobs.filter(({ state }) => states.includes(state));
  const stop = (job) =>
    Object.assign(job, job.state === 'queued' ? { state: 'aborted' } : { stopping: true });

  function enqueue({ repo, ref, urgent, supersedes }) {
    const name = repo.toLowerCase();
    const rivals = inState('queued', 'running').filter((job) => job.name === name && job.ref === ref);
    const rule = supersedes ? 'supersede' : urgent ? 'queue' : on_busy;
    if (rule === 'reject' && rivals.length > 0) return 'busy';
    const displaced = rivals.filter(
      (job) => rule === 'supersede' || (rule === 'coalesce' && job.state === 'queued' && !job.urgent),
    );
    const makesRoom = displaced.some(({ state }) => state === 'queued');
    if (!urgent && !makesRoom && inState('queued').length >= max_pending) return 'full';
    displaced.forEach(stop);
    const number = jobs.filter((job) => job.name === name).length + 1;
    jobs.push({ name, ref, urgent, number, state: 'queued' });
    return number;
  }

  function schedule() {
    for (const job of inState('queued').toSorted((a, b) => b.urgent - a.urgent)) {
      const running = inState('running');
      if (running.length < max_concurrent && !running.some(({ name }) => name === job.name))
        job.state = 'running';
    }
  }
  return { jobs, inState, stop, enqueue, schedule };
}
