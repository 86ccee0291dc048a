import { parse } from 'smol-toml';
import type { Project } from './project.ts';
import { type Kind, type Recipe, releaseLine, step } from './recipe.ts';

interface PyProject {
  project: { 'requires-python'?: string; 'optional-dependencies'?: object };
  tool: { poetry?: { dependencies?: { python?: string } }; uv?: object };
}

const DEVELOPMENT_FILES = ['requirements-dev.txt', 'requirements-test.txt', 'dev-requirements.txt'];
const PYTHON = '.venv/bin/python';

export const python: Kind = {
  marker: 'pyproject.toml, requirements.txt, setup.py',
  matches: (project) => project.has('pyproject.toml', 'requirements.txt', 'setup.py'),
  recipe(project) {
    const settings = project.parsed<PyProject>('pyproject.toml', parse);
    const test = testCommand(project);
    const { title, install, env, prepare } = installer(project, settings, test.includes('pytest'));
    return {
      title: `Python, with ${title}`,
      image: `python:${pythonVersion(project, settings)}`,
      env,
      caches: { python: '.cache' },
      steps: [
        {
          ...step('install', ...install),
          note: 'Into .venv, since only the project and the caches reach the next step.',
        },
        step('test', test),
      ],
      artifact: {
        note: 'The sources. A .venv cannot be moved, so the target makes its own.',
        paths: ['*'],
        exclude: ['.venv', '__pycache__', '.pytest_cache', '*.egg-info'],
      },
      prepare,
    };
  },
};

function installer(
  project: Project,
  { project: metadata, tool }: Partial<PyProject>,
  usesPytest: boolean,
): { title: string; install: string[] } & Pick<Recipe, 'env' | 'prepare'> {
  const extras = ['dev', 'test', 'tests'].filter(
    (name) => name in Object(metadata?.['optional-dependencies']),
  );
  const fetch = (name: string) => ['python3 -m venv ~/tools', `~/tools/bin/pip install --quiet ${name}`];
  const each = (flag: string) => extras.map((name) => ` ${flag} ${name}`).join('');

  if (project.has('uv.lock') || (tool?.uv && !project.has('poetry.lock'))) {
    const sync = `uv sync${project.has('uv.lock') ? ' --locked' : ''}`;
    return {
      title: 'uv',
      install: [...fetch('uv'), `~/tools/bin/${sync}${each('--extra')}`],
      env: {
        UV_LINK_MODE: ['copy', 'The cache is on another mount.'],
        UV_PYTHON_DOWNLOADS: ['never', 'A Python that uv fetched would be gone in the next step.'],
      },
      prepare: [`${sync} --no-dev`],
    };
  }
  if (project.has('poetry.lock') || tool?.poetry) {
    return {
      title: 'Poetry',
      install: [...fetch('poetry'), `~/tools/bin/poetry install --no-interaction${each('--extras')}`],
      env: { POETRY_VIRTUALENVS_IN_PROJECT: ['true', 'Makes Poetry use .venv.'] },
      prepare: ['POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction --only main'],
    };
  }
  const pip = (...wanted: string[]) => [
    'python3 -m venv .venv',
    ...(wanted.length ? [`.venv/bin/pip install ${wanted.join(' ')}`] : []),
  ];
  const listed = project.has('requirements.txt') ? ['-r requirements.txt'] : [];
  const isPackage = Boolean(metadata) || project.has('setup.py');
  const development = [
    ...DEVELOPMENT_FILES.filter((file) => project.has(file)).map((file) => `-r ${file}`),
    ...(isPackage ? [extras.length ? `-e '.[${extras.join(',')}]'` : '-e .'] : []),
    ...(usesPytest ? ['pytest'] : []),
  ];
  return {
    title: 'pip',
    install: pip(...listed, ...development),
    prepare: pip(...listed, ...(isPackage ? ['.'] : [])),
  };
}

function testCommand(project: Project): string {
  const tests = project.find(/(^|\/)(test_\w*|\w*_test|tests)\.py$/);
  const declared = ['pyproject.toml', 'requirements.txt', 'setup.py', 'setup.cfg', ...DEVELOPMENT_FILES];
  if (tests.length === 0) return `${PYTHON} -m compileall -q -x '[.]venv' .`;
  if (project.has('pytest.ini') || declared.some((file) => project.text(file).includes('pytest')))
    return `${PYTHON} -m pytest`;
  if (project.has('manage.py')) return `${PYTHON} manage.py test`;
  // From the root, unittest passes over a folder that is not a package, and may call that a success.
  const folder = ['tests', 'test'].find((name) => project.has(name) && !project.has(`${name}/__init__.py`));
  return `${PYTHON} -m unittest discover${folder ? ` -s ${folder}` : ''}`;
}

function pythonVersion(project: Project, { project: metadata, tool }: Partial<PyProject>): string {
  const pinned = /^3\.\d+(\.\d+)?/m.exec(
    `${project.text('.python-version')}\n${project.toolVersion('python')}`,
  )?.[0];
  const range = String(metadata?.['requires-python'] ?? tool?.poetry?.dependencies?.python ?? '')
    .replace(/!=[^,]*|,/g, ' ')
    .replace(/~= *(\d+\.\d+\.\d+)/, '~$1')
    .replace('~=', '^')
    .replace('==', '');
  return pinned ?? releaseLine(range.trim(), ['3.13', '3.12', '3.11', '3.10']);
}
