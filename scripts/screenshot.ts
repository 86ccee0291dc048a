// Makes docs/dashboard.png from a real daemon with real runs. With a folder as its argument, it puts every page
// there instead: on a desktop and a phone, light and dark.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CHROMIUM, PHONE, signIn, startBrowser, type TestBrowser } from '@dymploy/testkit/browser';
import buildCli from '@dymploy/testkit/cli-setup';
import { startDaemon, type TestDaemon } from '@dymploy/testkit/daemon';
import { startEmbeddedSsh } from '@dymploy/testkit/embedded-ssh';
import { fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, secretFile } from '@dymploy/testkit/scratch';
import { runScript } from '@dymploy/testkit/script';

const PICTURE = fileURLToPath(new URL('../docs/dashboard.png', import.meta.url));
const token = randomBytes(24).toString('hex');
const [folder] = process.argv.slice(2);

await runScript(async (defer) => {
  const missing = CHROMIUM() ?? fromDebian(['pngquant'], ['pngquant', 'fonts-inter'])();
  if (missing) throw new Error(missing);
  await buildCli();
  const ssh = await startEmbeddedSsh(scratchFolder('target'));
  defer(() => ssh.stop());
  const target = {
    ...ssh.settings,
    allow: [{ provider: 'git', owner: 'acme', repositories: ['*'], branches: ['main'] }],
  };
  const targets = { staging: target, production: { ...target, approval: true }, www: target };
  const daemon = await startDaemon({ config: { api: { token_file: secretFile(token) }, targets } });
  defer(() => daemon.stop());
  const pages = await makeHistory(daemon);
  const browser = await startBrowser();
  defer(() => browser.stop());

  if (folder) return shootAll(browser, daemon.url, pages, folder);
  const { page } = await browser.visitor({ viewport: { width: 1200, height: 880 } });
  await signIn(page, `${daemon.url}/ui`, token);
  await page.getByRole('heading', { name: 'Targets' }).waitFor();
  const input = await page.screenshot();
  execFileSync('pngquant', ['--force', '--nofs', '--output', PICTURE, '128', '-'], { input });
});

/** Resolves to the pages worth a look, by name. */
async function makeHistory(daemon: TestDaemon): Promise<Record<string, string>> {
  async function history(name: string, targets: string[], runs: [seconds: number, passes: boolean][]) {
    const repository = daemon.repository(name);
    const ids = [];
    for (const [seconds, passes] of runs) {
      const commit = repository.push({
        ...sources(name, targets, seconds, passes),
        version: `${ids.length}`,
      });
      const { id } = await daemon.finished((job) => job.commit === commit);
      ids.push(id);
      if (targets.includes('production') && ids.length === runs.length - 4) {
        await daemon.cli('promote', id, '-f');
      }
    }
    return ids;
  }
  const runs = (tenths: number[]) =>
    tenths.map((tenth): [number, boolean] => [Math.abs(tenth) / 10, tenth > 0]);
  const [shop] = await Promise.all([
    history('shop', ['staging', 'production'], runs([16, 9, 11, -4, 10, 12, 8, 9, 15, 10, -5, 9])),
    history('site', ['www'], runs([5, 2, 3, 2, 8, -1, 3, 2, 4, 3, 2, 3, 5, 2])),
  ]);
  return {
    overview: '',
    repository: 'repositories/git/acme/shop',
    failed: `jobs/${shop.at(-2)}`,
    deployed: `jobs/${shop.at(-1)}`,
  };
}

function sources(name: string, targets: string[], seconds: number, passes: boolean): Record<string, string> {
  const steps = [
    { name: 'install', run: 'sleep 0.3; echo "added 214 packages"' },
    { name: 'lint', run: 'node --check cart.test.mjs; sleep 0.2' },
    { name: 'test', run: `sleep ${seconds}; FORCE_COLOR=1 node --test-reporter=spec cart.test.mjs` },
    { name: 'build', run: 'mkdir -v public; cp -v version public/; sleep 0.3' },
  ];
  const deploy = {
    targets: targets.map((target) => ({ name: target, release_dir: `${target}/${name}` })),
    release: {},
    steps: [{ name: 'restart', run: 'sleep 0.2; echo restarted' }],
    check: { run: 'true' },
  };
  const manifest = {
    version: 1,
    build: { image: { from: 'node:22' }, steps },
    artifact: { paths: ['public/*'] },
    deploy,
  };
  const tests = `import assert from 'node:assert';
import test from 'node:test';
for (const name of ['adds an item', 'removes an item', 'applies a coupon', 'keeps the currency']) test(name, () => {});
test('rounds the total', () => assert.deepStrictEqual({ total: ${passes ? 19.99 : 19.98} }, { total: 19.99 }));
`;
  return { 'dymploy.yaml': JSON.stringify(manifest), 'cart.test.mjs': tests };
}

async function shootAll(browser: TestBrowser, url: string, pages: Record<string, string>, into: string) {
  for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
    for (const colorScheme of ['light', 'dark'] as const) {
      const { page } = await browser.visitor({ ...options, colorScheme });
      async function shoot(name: string, path: string): Promise<void> {
        await page.goto(`${url}/ui/${path}`, { waitUntil: 'networkidle' });
        await page.screenshot({ path: join(into, `${name}-${device}-${colorScheme}.png`), fullPage: true });
      }
      await shoot('sign-in', '');
      await signIn(page, `${url}/ui`, token);
      for (const [name, path] of Object.entries(pages)) await shoot(name, path);
    }
  }
}
