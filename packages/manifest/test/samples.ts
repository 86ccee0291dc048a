/** Uses every key. */
export const FULL = {
  version: 1,
  build: {
    image: { dockerfile: 'ci/Dockerfile', context: 'ci', args: { V: 1 } },
    env: { PORT: 4000, EMPTY: null },
    network: 'none',
    limits: { cpus: 0.5, memory: '1g', timeout: '1h30m', nofile: 4096 },
    cache: [{ name: 'npm', path: '/workspace/npm', key: 'v1' }],
    services: [
      {
        name: 'db',
        image: 'host:5000/redis:7',
        env: {},
        command: 'redis-server --port 1',
        ready: 'true',
        memory: '256m',
      },
    ],
    steps: [
      {
        run: 'make',
        name: 'build it',
        image: 'node:22',
        workdir: 'web',
        env: { A: 'b' },
        secrets: { TOKEN: 'npm-token' },
      },
      {
        parallel: [
          { run: 'lint', when: { pull_request: true, paths: ['src/**'], paths_ignore: ['**/*.md'] } },
          { run: 'test' },
        ],
      },
    ],
  },
  artifact: { name: 'shop', paths: ['dist', 'site/*'], exclude: ['*.map'] },
  deploy: {
    targets: [
      'staging',
      { name: 'production', env: { A: 'b' }, path: '', release_dir: '/srv/shop', when: { tags: ['v*'] } },
    ],
    when: { branches: ['main'], tags: ['*'] },
    max_parallel: 2,
    timeout: '0s',
    path: '',
    release: {
      dir: 'apps/shop',
      keep: 3,
      strip: 1,
      shared: ['uploads/', '.env'],
      before: [{ run: 'migrate' }],
    },
    steps: [{ run: 'restart', name: 'restart', env: { A: 'b' } }],
    check: { run: 'probe', attempts: 0, interval: '1.5s', timeout: '1m' },
    after: { steps: [{ run: 'a' }] },
    steps_undo: [{ run: 'a' }],
    finally: { steps: [{ run: 'a' }] },
    rollback_steps: [{ run: 'a' }],
    secrets: 'yes',
    secrets_steps: [{ run: 'a' }],
    secrets_undo: [{ run: 'a' }],
  },
};

const BUILD = { image: { from: 'busybox' }, steps: [{ run: 'make' }] };

export const withBuild = (keys) => ({ version: 1, build: { ...BUILD, ...keys } });
export const withStep = (keys) => withBuild({ steps: [{ run: 'make', ...keys }] });
export const withArtifact = (keys) => ({ ...withBuild({}), artifact: { paths: ['dist'], ...keys } });
export const withDeploy = (keys) => ({ ...withArtifact({}), deploy: { target: 'web', ...keys } });
const withRelease = (keys) => withDeploy({ release: { dir: 'app', ...keys } });
const withTargets = (...targets) => withDeploy({ target: undefined, targets });

const step = { run: 'a' };
const named = { run: 'a', name: 'a' };
const service = { name: 'db', image: 'redis' };

/** Refused by the JSON Schema too. */
export const BAD_SHAPES = [
  ['version: must be 1', { ...withBuild({}), version: 2 }],
  ['version: must be 1: remove the quotes', { ...withBuild({}), version: '1' }],
  ['build: is required', { version: 1 }],
  ['build.image: must be a map of keys and values, such as "from: …"', withBuild({ image: 'node' })],
  ['build.image: needs either from or dockerfile', withBuild({ image: {} })],
  ['dockerfile: cannot be used with from', withBuild({ image: { from: 'a', dockerfile: 'b' } })],
  ['from: must be an image', withBuild({ image: { from: 'Node' } })],
  ['build.steps: needs at least 1 entry', withBuild({ steps: [] })],
  ['has 101 entries; the limit is 100', withBuild({ steps: Array(101).fill(step) })],
  ['steps[0].rnu: unknown key; did you mean "run"?', withBuild({ steps: [{ rnu: 'a' }] })],
  ['steps[0].constructor: unknown key', withStep({ constructor: 'a' })],
  ['run: must be a shell script that is not blank', withStep({ run: ' \n' })],
  ['workdir: must be a relative path', withStep({ workdir: 'a/../..' })],
  ['env."A B": must be a variable name', withStep({ env: { 'A B': 'c' } })],
  [
    'parallel[0].parallel: a parallel group cannot hold another',
    withBuild({ steps: [{ parallel: [{ run: 'a', parallel: [step] }] }] }),
  ],
  ['run: cannot be used beside parallel', withStep({ parallel: [step] })],
  ['cpus: must be a number, above 0 and at most 64', withBuild({ limits: { cpus: 0 } })],
  ['memory: must be a whole number followed by', withBuild({ limits: { memory: '4GB' } })],
  ['timeout: must be a duration with a unit', withBuild({ limits: { timeout: 30 } })],
  ['command: must be a list of arguments', withBuild({ services: [{ ...service, command: 'a "b c"' }] })],
  ['artifact: is required with deploy', { ...withDeploy({}), artifact: undefined }],
  ['targets: cannot be used with target', withDeploy({ targets: ['a'] })],
  ['deploy: needs either target or targets', withDeploy({ target: undefined })],
  ['after.steps: is required', withDeploy({ after: {} })],
  ['shared[0]: must be a relative path', withRelease({ shared: ['../x'] })],
  ['shared[0]: must be a relative path', withRelease({ shared: ['/etc'] })],
];

/** Beyond what the JSON Schema says. */
export const MISUSES = [
  ['context: needs dockerfile', withBuild({ image: { from: 'a', context: 'b' } })],
  ['env.dymploy_X: names that start with DYMPLOY_', withBuild({ env: { dymploy_X: 'a' } })],
  ['secrets.DYMPLOY_X: names that start with DYMPLOY_', withStep({ secrets: { DYMPLOY_X: 'a' } })],
  ["secrets.A: is also in this step's env", withStep({ env: { A: 'a' }, secrets: { A: 'a' } })],
  ['is 4098 bytes long; the limit is 4096', withStep({ env: { A: 'é'.repeat(2049) } })],
  ['must not hold a NUL', withStep({ run: 'a\0' })],
  ['"a" is already used by build.steps[0].name', withBuild({ steps: [named, { parallel: [named] }] })],
  ['has 101 steps in all', withBuild({ steps: [step, { parallel: Array(100).fill(step) }] })],
  ['timeout: must be from 1s to 4h', withBuild({ limits: { timeout: '5h' } })],
  ['must be a folder outside /work', withBuild({ cache: [{ name: 'a', path: '//work/./x' }] })],
  [
    'give each cache its own path',
    withBuild({
      cache: [
        { name: 'a', path: '/a' },
        { name: 'b', path: '/a/' },
      ],
    }),
  ],
  ['services[1].name: "db" is already used', withBuild({ services: [service, service] })],
  [
    'the services take 1g',
    withBuild({ limits: { memory: '1g' }, services: [{ ...service, memory: '1024m' }] }),
  ],
  ['when.branches: must not be empty', withDeploy({ when: { branches: [] } })],
  ['** must stand alone', withStep({ when: { paths: ['**.md'] } })],
  ['cannot be negated', withStep({ when: { paths: ['!docs'] } })],
  ["must start at the repository's root", withStep({ when: { paths: ['./src'] } })],
  ['{a,b} is not supported', withStep({ when: { paths: ['*.{js,ts}'] } })],
  ['paths[1]: "dist" is already used', withArtifact({ paths: ['a/dist', 'b/dist/'] })],
  ['the root has no name', withArtifact({ paths: ['./'] })],
  ['not a valid pattern', withArtifact({ paths: ['a/[b'] })],
  ['targets[1]: "a" is already used', withTargets('a', { name: 'a' })],
  ['release_dir: needs deploy.release', withTargets({ name: 'a', release_dir: 'b' })],
  ['a pull request never deploys', withDeploy({ when: { pull_request: true } })],
  ['steps_undo: needs steps or release', withDeploy({ steps_undo: [step] })],
  ['secrets_steps: needs secrets: true', withDeploy({ secrets_steps: [step] })],
  ['secrets_undo: needs secrets_steps', withDeploy({ secrets: true, secrets_undo: [step] })],
  ['deploy.steps[1].name: "a" is already used', withDeploy({ steps: [named, named] })],
  ['release.dir: is required', withRelease({ dir: undefined })],
  ['~ and $ are not expanded', withRelease({ dir: '~/app' })],
  ['must be a folder of its own', withRelease({ dir: '/' })],
  ['shared[0]: is already shared through "a"', withRelease({ shared: ['a/b', 'a/'] })],
  ['shared[0]: must name a file or folder', withRelease({ shared: ['./'] })],
];
