import { join } from 'node:path';
import type { BackendOptions, Build } from '@dymploy/runner-contract';
import { scratchFolder, writeFiles } from './scratch.ts';

/**
 * Arguments for `node` that run a build's first step in a process of its own, which a test can kill or give a
 * terminal. With `build.interactive` a shell follows. `factory` names a backend's module and its export.
 */
export function backendProcess(
  factory: { url: URL; name: string },
  options: BackendOptions,
  build: Build,
): string[] {
  const program = `
    import { ${factory.name} as create } from ${JSON.stringify(factory.url)};
    const [options, build] = ${JSON.stringify([options, build])};
    const output = () => ({ write: (chunk) => process.stdout.write(chunk), end() {} });
    const reporter = { log: console.log, output, step: (_label, work) => work() };
    const { signal } = new AbortController();
    const backend = create(options);
    const session = await backend.open(build, reporter, signal);
    console.log('exit code', await session.run(0, reporter, signal));
    if (build.interactive) await session.shell(0);
    await session.close();
    await backend.close();`;
  const folder = writeFiles(scratchFolder('backend'), { 'main.mjs': program });
  return ['--conditions=dymploy-source', '--import=tsx', join(folder, 'main.mjs')];
}
