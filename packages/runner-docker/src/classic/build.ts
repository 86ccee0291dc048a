import { sha256Of } from '@dymploy/core';
import type { Reporter } from '@dymploy/runner-contract';
import type { Source } from '../dockerfile/source.ts';
import { CPU_PERIOD, confined, cpuQuota } from '../isolation.ts';
import type { Job } from '../job.ts';
import { jobsNetwork } from '../network.ts';
import { messages } from '../streams.ts';
import { packContext, RECIPE_FILE } from './context.ts';
import { keepingLayers, LAYERS_IMAGE } from './layers.ts';
import { withProcessLimit } from './process-limit.ts';
import { type Recipe, writeRecipe } from './recipe.ts';

const BUILDER_TALK = /^( ---> |Removing intermediate container |Successfully (built|tagged) )/;
/** The engine marks stderr by colouring it. */
const [RED, PLAIN] = ['\x1b[91m', '\x1b[0m'];

/** Builds with the engine's classic builder, which applies limits itself. Throws `NeedsBuildKit` before it starts. */
export async function buildClassic(
  job: Job,
  source: Source,
  options: { t: string; labels: string },
): Promise<void> {
  const { engine, settings, build } = job;
  // The builder's cache key knows neither who asks nor which network an instruction had.
  const namespace = `${build.untrusted ? sha256Of(build.cacheScope).slice(0, 16) : 'trusted'}-${build.network}`;
  const recipe = await writeRecipe(job, source, namespace);
  const query = {
    ...options,
    ...limitsOf(job),
    // The second name keeps the image when the job's own is removed.
    t: [
      options.t,
      `${LAYERS_IMAGE}:${sha256Of(`${settings.instance} ${build.cacheScope} ${build.untrusted}`).slice(0, 16)}`,
    ],
    version: '1',
    dockerfile: RECIPE_FILE,
    forcerm: '1',
    buildargs: JSON.stringify(source.args),
    networkmode: await jobsNetwork(job),
  };
  await keepingLayers(settings, () =>
    withProcessLimit(job, async (extrahosts, signal) => {
      const request = {
        path: '/build',
        query: { ...query, extrahosts },
        tar: await packContext(source, recipe, signal),
      };
      await logProgress(messages(engine, await engine.stream(request, signal), signal), recipe, job.reporter);
    }),
  );
}

function limitsOf(job: Job): Record<string, string> {
  const { Memory, NanoCpus, Ulimits } = confined(job, job.build.limits.memory);
  return {
    memory: String(Memory),
    memswap: String(Memory),
    ...(NanoCpus && { cpuperiod: String(CPU_PERIOD), cpuquota: String(cpuQuota(job)) }),
    ulimits: JSON.stringify(Ulimits),
  };
}

async function logProgress(
  progress: AsyncIterable<{ stream?: string }>,
  { lines }: Recipe,
  reporter: Reporter,
): Promise<void> {
  const outputs = { stdout: reporter.output('stdout'), stderr: reporter.output('stderr') };
  let step = 0;
  /** From a step's heading until the builder says how it goes about it. */
  let announcing = false;
  try {
    for await (const { stream: text = '' } of progress) {
      if (text.startsWith(`Step ${step + 1}/`)) {
        step++;
        announcing = true;
      } else if (announcing && text.startsWith(' ---> ')) {
        const shown = lines[step - 1]?.shown;
        if (shown) reporter.log(text.includes('Using cache') ? `${shown} (cached)` : shown);
        announcing = false;
      } else if (text.startsWith(RED)) {
        outputs.stderr.write(Buffer.from(text.slice(RED.length, -PLAIN.length)));
      } else if (!announcing && !BUILDER_TALK.test(text)) {
        outputs.stdout.write(Buffer.from(text));
      }
    }
  } finally {
    outputs.stdout.end();
    outputs.stderr.end();
  }
}
