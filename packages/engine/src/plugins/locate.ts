import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hasErrorCode, UserError } from '@dymploy/core';
import { resolve } from 'import-meta-resolve';

const PACKAGE_NAME = /^(@[\w.~-]+\/)?\w[\w.~-]*(\/[\w.~-]+)*$/;

/** The URL of the module that `kind` names. A package is looked for in `folder`, then beside dymploy. */
export function locatePlugin(kind: string, folder: string): string {
  if (isAbsolute(kind)) return moduleAt(kind);
  const parents = PACKAGE_NAME.test(kind) ? [pathToFileURL(`${folder}/`).href, import.meta.url] : [];
  for (const parent of parents) {
    try {
      return resolve(kind, parent);
    } catch (error) {
      if (!hasErrorCode(error, 'ERR_MODULE_NOT_FOUND')) throw error;
    }
  }
  const install =
    parents.length > 0
      ? `install it with: npm install --prefix ${folder} ${kind}`
      : 'give its package name or absolute path';
  throw new UserError(
    `there is no runner ${JSON.stringify(kind)}; use docker, kubernetes, host, clone or dryrun, or if it is a plugin, ${install}`,
  );
}

function moduleAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`there is no plugin at ${path}: name its module, or its package's folder`);
  if (!stats.isDirectory()) return pathToFileURL(path).href;
  const manifest = join(path, 'package.json');
  const { name, exports } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')) : ({} as never);
  // Only a package's own name leads through its `exports`.
  if (exports) return resolve(name, pathToFileURL(manifest).href);
  return pathToFileURL(createRequire(manifest).resolve('./')).href;
}
