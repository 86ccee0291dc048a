import { SECOND } from '@dymploy/core';
import { type Static, type TSchema, Unsafe } from 'typebox';
import { checked, choice, flag, integer, list, optional, section, text } from '../reading/builders.ts';
import { readValue } from '../reading/read.ts';
import { cpus, duration, memory, openFiles, targetName } from '../reading/values.ts';
import { ClusterParamsSchema } from './kubernetes.ts';

function addressRange() {
  const part = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
  return text('an IPv4 address or range, such as 10.0.0.5 or 10.0.0.0/24', {
    title: 'IPv4 range',
    pattern: String.raw`^${part}(\.${part}){3}(/(3[0-2]|[12]?\d))?$`,
  });
}

export const CloneParamsSchema = section({
  depth: integer({ default: 0, description: 'How many commits to fetch; 0 fetches the whole history.' }),
  submodules: flag({ description: 'Also check out submodules.' }),
});

export const BuildParamsSchema = section({
  ...CloneParamsSchema.properties,
  cache_scope: choice(['branch', 'repository'], {
    default: 'branch',
    description: 'With `repository`, every allowed branch writes the caches that releases are built from.',
  }),
  limits: section(
    {
      memory: memory({ default: '4g', description: 'For all that one build runs at a time.' }),
      cpus: cpus({ default: 2, description: 'Processor cores.' }),
      timeout: duration({ default: '1h', min: SECOND, description: 'For the image and all steps together.' }),
      nofile: optional(openFiles("Open files for each process; otherwise the engine's limit.")),
    },
    { default: {}, description: 'What a build gets, and the most that a manifest may ask for.' },
  ),
  allowed_addresses: list(addressRange(), {
    description:
      "Metadata addresses that a repository's own builds [may reach](runners.md#network). With `0.0.0.0/0` they need no firewall, or [enforced policies](kubernetes.md#network).",
  }),
  fork_allowed_addresses: list(addressRange(), {
    description: "On Docker, addresses that a fork's pull request may reach beside the public ones.",
  }),
  allowed_targets: optional(
    list(targetName(), { description: 'If set, jobs deploy only to these targets.' }),
  ),
});

export const KubernetesParamsSchema = checked(
  section({ ...BuildParamsSchema.properties, ...ClusterParamsSchema.properties }),
  ({ limits }, place) => {
    if (limits.nofile) place.at('limits', 'nofile').report('a pod cannot be given this limit: leave it out');
  },
);

export type ClusterParams = Static<typeof ClusterParamsSchema>;
export type BuildParams = Static<typeof BuildParamsSchema>;

const PARAMS_BY_KIND = new Map<string, TSchema>([
  ['docker', BuildParamsSchema],
  ['host', BuildParamsSchema],
  ['kubernetes', KubernetesParamsSchema],
  ['clone', CloneParamsSchema],
]);

export const RunnerSchema = checked(
  section(
    {
      kind: text('a kind of runner', {
        default: 'docker',
        description:
          '`docker`, `kubernetes`, `host`, `clone`, `dryrun`, or the package name or absolute path of a plugin.',
      }),
      // Left as written: the runner reads them with its own schema.
      params: Unsafe<Record<string, unknown>>({
        type: 'object',
        default: {},
        description: "The runner's settings.",
      }),
    },
    { default: {}, description: 'What does the work of a job.' },
  ),
  ({ kind }, place) => {
    const schema = PARAMS_BY_KIND.get(kind);
    if (schema) readValue(schema, place.at('params'));
  },
);
