import { type Kind, OUT, releaseLine, step } from './recipe.ts';

/** With the login that a new Phoenix project's tests use. */
const POSTGRES = [
  '# For the tests, at localhost.',
  '- name: db',
  '  image: postgres:17',
  '  env:',
  '    POSTGRES_PASSWORD: postgres',
  '  ready: pg_isready -h 127.0.0.1',
];

export const elixir: Kind = {
  marker: 'mix.exs',
  matches: (project) => project.has('mix.exs'),
  recipe(project) {
    const mix = project.text('mix.exs');
    const lock = project.text('mix.lock');
    const range = /elixir: "([^"]*)"/.exec(mix)?.[1]?.replace(/~> *(\d+\.\d+)(?![.\d])/, '^$1');
    const version = /^1\.\d+/.exec(project.toolVersion('elixir') ?? '')?.[0] ?? releaseLine(range, ['1.18']);
    const image = `elixir:${version}`;
    const usesHex = lock.includes(':hex') || /^[^#\n]*\{:\w+, *"[~>=\d]/m.test(mix);
    const isApplication = /^[^#\n]*\b(mod|releases):/m.test(mix);
    const tools = usesHex
      ? ['mix local.hex --force --if-missing', 'mix local.rebar --force --if-missing']
      : [];
    const assets = mix.includes('"assets.deploy"') ? ['mix assets.deploy'] : [];
    return {
      title: 'Elixir',
      image,
      caches: { mix: '.mix', hex: '.hex' },
      cacheKey: image,
      services: `${mix}${lock}`.includes(':postgrex') ? POSTGRES : undefined,
      steps: [
        step('dependencies', ...tools, 'mix deps.get'),
        step('test', 'mix test'),
        ...(isApplication
          ? [step('release', 'export MIX_ENV=prod', 'mix compile', ...assets, `mix release --path ${OUT}`)]
          : []),
      ],
      artifact: isApplication
        ? {
            note: "The release, with Erlang inside. The target needs the image's Linux, or a newer one.",
            paths: [`${OUT}/*`],
          }
        : undefined,
    };
  },
};
