import type { Instructions } from '@dymploy/scaffold';
import { paint } from '../terminal/style.ts';

export function instructionLines({ done, next }: Instructions): string[] {
  return [
    ...done,
    ...next.flatMap(([step, ...details], index) => [
      '',
      paint('bold', `${index + 1}. ${step}`),
      ...details.map((detail) => `   ${detail}`),
    ]),
  ];
}
