import { request as forward } from 'node:http';
import { MIB } from '@dymploy/core';
import { serveOnLoopback } from '@dymploy/testkit/loopback-server';
import { allowAll, project } from '@dymploy/testkit/project';
import { GARAGE, type S3Server, startGarage } from '@dymploy/testkit/s3';
import { startTcpProxy } from '@dymploy/testkit/tcp-proxy';
import type { Breach, Soak } from '../part.ts';
import { type EndedJob, startRig } from '../rig.ts';
import { BUILD_PAGES } from '../site.ts';
import { mustEndItsLog, mustFailSaying, mustSucceed, outcomeOf } from '../verdicts.ts';
import { staggered } from './staggered.ts';

const LARGE_FILE = 20 * MIB;

type Line = Awaited<ReturnType<typeof startLine>>;

/** Without `says`, the fault passes and the job must outlast it. */
const FAULTS: Record<string, { strike(line: Line): void; says?: RegExp; slow?: true; kills?: true }> = {
  'answering 500 three times': { strike: (line) => line.refuse(500, 3) },
  'answering 429 three times': { strike: (line) => line.refuse(429, 3) },
  'cut mid-upload': { strike: (line) => line.cutAfter(MIB) },
  'answering 500': { strike: (line) => line.refuse(500), says: /500/, slow: true },
  'answering 429': { strike: (line) => line.refuse(429), says: /429/, slow: true },
  'silent from the start': { strike: (line) => line.freeze(), says: /answer/, slow: true },
  'silent mid-upload': { strike: (line) => line.freezeAfter(10 * MIB), says: /answer/, slow: true },
  'left by a kill mid-upload': { strike: (line) => line.freezeAfter(10 * MIB), kills: true },
};

/** A real S3 server behind a line that refuses, breaks or goes silent. */
export async function bucket(soak: Soak): Promise<void> {
  soak.needs(GARAGE);
  const s3 = await soak.use(startGarage());
  const faults = Object.entries(FAULTS).filter(([, { slow }]) => soak.sizes.everyFault || !slow);
  await staggered(faults, async ([name, { strike, says, kills }], moveOn) => {
    const path = name.replaceAll(' ', '-');
    const line = await startLine(soak, s3);
    const web = {
      ...s3.settings,
      kind: 's3',
      endpoint: `http://127.0.0.1:${line.port}`,
      allow: allowAll(),
    };
    const rig = await startRig(soak, { config: { targets: { web } } });
    const shop = rig.repository('shop');
    const files = (bytes: number) =>
      project([BUILD_PAGES, `head -c ${bytes} /dev/urandom >out/data-${bytes}`], {
        artifact: { paths: ['out/*'] },
        deploy: { target: 'web', path },
      });
    async function mustBeStored(job: EndedJob, bytes: number): Promise<Breach> {
      const [page, data] = [await s3.read(`${path}/1.html`), await s3.read(`${path}/data-${bytes}`)];
      const isStored = page?.text.trim() === job.commit && data?.bytes.length === bytes;
      return mustSucceed(job) || (!isStored && `#${job.number} is not in the bucket`);
    }

    strike(line);
    const job = await rig.push(shop, files(LARGE_FILE));
    await rig.wait('the deployment', async () => (await rig.client.job(job.id)).details);
    moveOn();
    if (kills) await rig.wait('the upload', line.isFrozen).then(() => rig.restart('SIGKILL'));
    const struck = await rig.ended(job);
    const verdict = kills
      ? mustEndItsLog(struck)
      : says
        ? mustFailSaying(struck, says)
        : await mustBeStored(struck, LARGE_FILE);
    line.mend();
    const next = await rig.run(shop, files(100));
    const uploads = await (await s3.request('GET', `?uploads=&prefix=${path}%2F`)).text();
    soak.check(`${name} (${outcomeOf(struck)}), and the next job works`, [
      verdict,
      await mustBeStored(next, 100),
      !uploads.includes('<ListMultipartUploadsResult') && `the uploads cannot be listed: ${uploads}`,
      uploads.includes('<UploadId>') && 'the parts of an upload remain',
    ]);
  });
}

async function startLine(soak: Soak, { port }: S3Server) {
  let refusal = { status: 0, times: 0 };
  const front = await soak.use(
    serveOnLoopback((request, response) => {
      const { method, url: path, headers } = request;
      if (refusal.times-- > 0)
        return void request.resume().on('end', () => response.writeHead(refusal.status).end());
      const upstream = forward({ host: '127.0.0.1', port, method, path, headers, agent: false }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      request.pipe(upstream).on('error', () => response.destroy());
      response.on('close', () => upstream.destroy());
    }),
  );
  const proxy = await soak.use(startTcpProxy(Number(new URL(front.url).port)));
  return {
    ...proxy,
    refuse(status: number, times = Number.POSITIVE_INFINITY): void {
      refusal = { status, times };
    },
    mend(): void {
      refusal.times = 0;
      proxy.cut();
      proxy.thaw();
    },
  };
}
