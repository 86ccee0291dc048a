import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '@dymploy/core';
import { createTail } from '@dymploy/runner-contract';
import { FILES, FILES_WORK } from './build-spec.ts';
import { exec } from './exec.ts';
import type { Job } from './job.ts';
import type { Pod } from './pod.ts';
import { imageOf } from './pod-status.ts';

const NOT_FOUND = 127;

/** Copies the working copy into the pod, with its modes, times and `.git`. */
export async function upload({ build, reporter, signal }: Job, pod: Pod): Promise<void> {
  const said = createTail();
  const script = `umask 0; cd ${FILES_WORK} && tar -xf -`;
  const unpacking = await exec(pod, { container: FILES, script, stdout: said.add, stderr: said.add, signal });
  const env = { PATH: process.env.PATH, COPYFILE_DISABLE: '1' };
  const tar = spawn('tar', ['-cf', '-', '-C', build.workspace, '.'], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  tar.stderr.on('data', said.add);

  async function send(): Promise<void> {
    let done = 0;
    for await (const chunk of tar.stdout) {
      await unpacking.write(chunk);
      done += chunk.length;
      reporter.progress({ label: 'copying to the pod', done });
    }
  }
  const failure = (why: string) => new UserError(`cannot copy the working copy into the pod: ${why}`);
  const sent = Promise.all([once(tar, 'close'), send()])
    .then(([[code]]) => {
      if (code !== 0) throw failure(said.text());
    })
    .finally(unpacking.endInput);
  const unpacked = unpacking.ended.then((code) => {
    const noTar = `${imageOf(pod.state, FILES)} has no tar; set runner.params.helper_image`;
    if (code !== 0) throw failure(code === NOT_FOUND ? noTar : said.text());
  });
  await Promise.all([sent, unpacked]).finally(() => tar.kill('SIGKILL'));
}
