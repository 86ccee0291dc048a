import {
  checked,
  converted,
  either,
  list,
  memory,
  optional,
  section,
  targetName,
  text,
} from '@dymploy/config';
import type { Static } from 'typebox';
import { env, image, reportRepeatedNames, script } from './values.ts';

const words = converted(
  text('a list of arguments, since no shell reads it: for example [sh, -c, "…"]', {
    pattern: String.raw`^[^"'\\$|&;<>\x60]*$`,
    maxLength: 8192,
  }),
  (line) => line.split(/\s+/).filter(Boolean),
);

const command = either(
  [list(text('an argument', { maxLength: 8192 }), { maxItems: 100 }), words],
  (tree) => (tree?.kind === 'scalar' ? 1 : 0),
  {
    default: [],
    description: "Replaces the image's command; its entrypoint is kept. Text is split at spaces.",
  },
);

const ServiceSchema = section({
  name: checked(targetName({ description: 'The host name under which steps reach it.' }), (name, place) => {
    if (name === 'localhost') place.reject('localhost is taken: choose another name');
  }),
  image: image('What to run.'),
  env: env("The service's variables."),
  command,
  ready: optional(script('Run in the service until it passes. Steps wait for that.')),
  memory: optional(memory({ description: "Its share of the build's memory." })),
});

export type Service = Static<typeof ServiceSchema>;

export const ServicesSchema = checked(
  list(ServiceSchema, {
    maxItems: 16,
    description: 'Containers that run beside the steps, such as a database.',
  }),
  (services, place) => reportRepeatedNames(services, place, 'service'),
);
