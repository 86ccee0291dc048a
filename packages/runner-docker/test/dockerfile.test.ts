import { randomBytes, randomUUID } from 'node:crypto';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { containersOf, DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { until } from '@dymploy/testkit/process';
import { writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';
import { trimLayerImages } from '../src/classic/layers.ts';
import { Engine } from '../src/engine.ts';
import { withDefaults } from '../src/settings.ts';
import { DOCKERFILE, fixture } from './fixture.ts';

const PLAIN = `FROM ${TEST_IMAGE}\n`;
/** `# syntax` lines need a registry, and Docker 20.10 knows cache mounts without one. */
const CACHE_MOUNT = `${PLAIN}ARG WORD\nRUN --mount=type=cache,target=/cache echo $WORD >>/cache/log; cp /cache/log /log`;

suiteNeeding([DOCKER], 'a plain Dockerfile', () => commonCases(PLAIN));
suiteNeeding([DOCKER], 'a Dockerfile that needs BuildKit', () =>
  commonCases(`FROM --platform=linux ${TEST_IMAGE}\n`),
);

function commonCases(FROM) {
  test('gets its context as .dockerignore says, with modes, links and large files', async () => {
    const { build, workspace, root } = await fixture();
    const large = randomBytes(3_000_000);
    writeFiles(workspace, {
      'ci/image': `\ufeff${FROM}COPY . /context\n`.replaceAll('\n', '\r\n'),
      'app/.dockerignore': '\ufeff# notes\r\n**/*.log\r\nbuild\r\n!build/keep\r\n.dockerignore\r\n',
      'app/a, é.txt': '',
      'app/a/tool': 'echo ran',
      'app/a/debug.log': '',
      'app/build/keep': '',
      'app/build/drop': '',
      'app/large': large,
    });
    chmodSync(join(workspace, 'app/a/tool'), 0o755);
    writeFileSync(join(root, 'secret'), 'secret');
    symlinkSync(join(root, 'secret'), join(workspace, 'app/link'));
    const { stdout } = await build(
      ['cd /context; find . ! -type d | sort; a/tool; cmp large /work/app/large; cat link || echo dangling'],
      { image: { dockerfile: 'ci/image', context: 'app', args: {} } },
    );
    expect(stdout).toEqual([
      './a, é.txt',
      './a/tool',
      './build/keep',
      './large',
      './link',
      'ran',
      'dangling',
    ]);
  });

  test('copies by wildcard and through links, keeps its layers, and sees a changed file', async () => {
    const { build, write, workspace, docker, backend } = await fixture();
    await write('Dockerfile', `${FROM}COPY x,*.txt alias/file /got/\nRUN echo ${randomUUID()}`);
    await write('x,1.txt', 'one\n');
    await write('real/file', 'linked\n');
    symlinkSync('real', join(workspace, 'alias'));
    const first = await build(['cat /got/*'], DOCKERFILE);
    expect(first.stdout.slice(1)).toEqual(['linked', 'one']);
    await first.session.close();
    await backend.close();
    await expect(docker.getImage(`dymploy-build-${first.jobId}`).inspect()).rejects.toThrow(/404/);

    const second = await build(['true'], DOCKERFILE);
    expect(second.stdout).toEqual([]);
    expect(second.system.at(-1)).toBe(first.system.at(-1));
    await write('x,1.txt', 'two\n');
    expect((await build(['cat /got/*'], DOCKERFILE)).stdout.slice(1)).toEqual(['linked', 'two']);
  });

  test('is built without a network under network: none', async () => {
    const { build, open, write } = await fixture();
    await write(
      'Dockerfile',
      `${FROM}RUN (test -e /sys/class/net/eth0 && echo wired || echo alone) >/net # ${randomUUID()}`,
    );
    expect((await build(['cat /net'], DOCKERFILE)).stdout).toEqual(['wired']);
    expect((await build(['cat /net'], { ...DOCKERFILE, network: 'none' })).stdout).toEqual(['alone']);
    await write('Dockerfile', `${FROM}ADD http://127.0.0.1:1/file /`);
    await expect(open(['true'], { ...DOCKERFILE, network: 'none' })).rejects.toThrow(/ADD.*network: none/);
  });

  test.each([
    ['a failing instruction', `${FROM}RUN exit 4`, /cannot build Dockerfile: .*code: 4/],
    ['a mistake', `${FROM}RUM true`, /cannot build Dockerfile: .*line 2.*RUM/],
    ['a missing file', `${FROM}COPY absent /`, /cannot build Dockerfile: .*absent/],
  ])('reports %s', async (_, text, message) => {
    const { open, write } = await fixture();
    await write('Dockerfile', text);
    await expect(open(['true'], DOCKERFILE)).rejects.toThrow(message);
  });

  test('cannot have a context outside the workspace', async () => {
    const { open, write, workspace } = await fixture();
    await write('Dockerfile', FROM);
    symlinkSync('..', join(workspace, 'up'));
    await expect(open(['true'], { image: { ...DOCKERFILE.image, context: 'up' } })).rejects.toThrow(
      /context up leaves/,
    );
  });

  test('stops being built when the job is stopped', async () => {
    const { open, write, options, backend } = await fixture();
    await write('Dockerfile', `${FROM}RUN sleep 600 # ${randomUUID()}`);
    const [stop, system] = [new AbortController(), []];
    const opening = open(['true'], DOCKERFILE, { system, signal: stop.signal }).catch(String);
    await until('the instruction', () => system.some((line) => line.includes('RUN sleep')));
    stop.abort(new Error('stopped by the test'));
    expect(await opening).toContain('stopped by the test');
    await backend.close();
    expect(await containersOf(options.instance)).toEqual([]);
  });
}

suiteNeeding([DOCKER], 'a Dockerfile', () => {
  test('shares a cache mount, and what is made from it, only inside one scope', async () => {
    const { build, write } = await fixture();
    await write('Dockerfile', CACHE_MOUNT);
    const log = async (cacheScope, WORD) =>
      (await build(['cat /log'], { cacheScope, image: { ...DOCKERFILE.image, args: { WORD } } })).stdout;
    await log('main', 'one');
    expect(await log('main', 'two')).toEqual(['one', 'two']);
    expect(await log('feature', 'two')).toEqual(['two']);
  });

  test('has the limits in each of the stages that BuildKit builds at once, whatever they say', async () => {
    const { build, write } = await fixture();
    const limits = 'cat /sys/fs/cgroup/pids.max /sys/fs/cgroup/pids/pids.max 2>/dev/null; ulimit -n';
    const names = [...'abcdef'];
    const stages = names.map(
      (name) =>
        `FROM --platform=linux ${TEST_IMAGE} AS ${name}\nRUN sleep 2; echo $(sh -c '${limits}') # executor/hosts.${randomUUID()}\n`,
    );
    const copies = names.map((name) => `COPY --from=${name} /bin/busybox /${name}\n`);
    await write('Dockerfile', [...stages, PLAIN, ...copies].join(''));
    const { stdout, system } = await build([], {
      ...DOCKERFILE,
      limits: { cpus: 1, memory: 2 ** 28, nofile: 99 },
    });
    expect(stdout).toEqual(names.map(() => '1024 99'));
    expect(system.join()).not.toContain('may not hold');
  });

  test('builds only the stages that the last one needs, and keeps stdout and stderr apart', async () => {
    const { build, write } = await fixture();
    await write(
      'Dockerfile',
      `# syntax=docker/dockerfile:1
ARG BASE="${TEST_IMAGE}"
FROM \${BASE} as Unused
RUN exit 1
FROM $BASE AS tools
RUN echo one \\
  # a comment

  two >/made; echo said; echo; echo warned >&2
FROM tools
COPY --from=1 --chown=7 /made /copy
COPY --from=${TEST_IMAGE} /bin/busybox /tool
`,
    );
    const { stdout, stderr, system } = await build(['cat /copy; stat -c %u /copy; ls /tool'], DOCKERFILE);
    expect([stdout, stderr]).toEqual([['said', '', 'one two', '7', '/tool'], ['warned']]);
    expect(system).toContain('COPY --from=1 --chown=7 /made /copy');
    expect(system.join()).not.toContain('BuildKit');
  });

  test('has its layers trimmed to the bound, oldest first, those of a failed build too', async () => {
    const { build, write, docker, options, env, backend } = await fixture();
    const fill = (name) => `${PLAIN}RUN head -c 1000000 /dev/zero >/${name}; sleep 1\n`;
    await write('Dockerfile', `${fill('old')}RUN false`);
    await expect(build(['true'], DOCKERFILE)).rejects.toThrow(/code: 1/);
    await write('Dockerfile', fill('new'));
    await (await build(['true'], DOCKERFILE)).session.close();
    await backend.close();
    const settings = withDefaults({ ...options, env });
    const engine = await Engine.connect(settings);
    const filters = { label: [`dymploy.layers=${options.instance}`] };
    async function trimmedTo(bytes) {
      await trimLayerImages(engine, settings, bytes);
      return (await docker.listImages({ filters })).map(({ RepoTags }) =>
        String(RepoTags).includes('dymploy-layers'),
      );
    }
    expect(await trimmedTo(3e6)).toEqual([true, false]);
    expect(await trimmedTo(1.5e6)).toEqual([true]);
    expect(await trimmedTo(0)).toEqual([]);
    expect(await docker.listImages({ filters, all: true })).toEqual([]);
  });
});
