import type { Application } from '@dymploy/control-plane';
import { safeJson } from '../terminal/safe-text.ts';

/** Dymmer chose these texts. In quotes, and with control characters spelled out, none can pass for another. */
export function quoted(texts: string | string[]): string {
  return [texts]
    .flat()
    .map((text) => safeJson(text))
    .join(', ');
}

export function repositoryNameOf({ repository: { provider, owner, name } }: Application): string {
  return `${provider}/${owner}/${name}`;
}
