import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { parseSync } from '@swc/core';

/** The packages that an installed package's scripts import, and those that its public declarations do. */
export function importedPackages(folder) {
  const { exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const scripts = readdirSync(folder, { recursive: true })
    .filter((path) => /\.m?js$/.test(path) && !path.includes('node_modules'))
    .flatMap((path) => specifiersIn(join(folder, path)));

  const declarations = [];
  const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? join(folder, types) : [])));
  for (const path of reached) {
    for (const specifier of specifiersIn(path)) {
      declarations.push(specifier);
      if (specifier.startsWith('.')) reached.add(join(dirname(path), specifier.replace(/\.[jt]s$/, '.d.ts')));
    }
  }
  return { scripts: packagesOf(scripts), declarations: packagesOf(declarations) };
}

/** The `@types` package that is needed beside this one, if it brings no declarations. */
export function typesFor(name, nodeModules) {
  const folder = join(nodeModules, name);
  const isTyped =
    existsSync(folder) &&
    readdirSync(folder, { recursive: true }).some(
      (path) => /\.d\.[cm]?ts$/.test(path) && !path.includes('node_modules'),
    );
  return isTyped ? [] : [`@types/${name.replace(/^@(.*)\//, '$1__')}`];
}

function specifiersIn(path) {
  const found = [];
  const tree = parseSync(readFileSync(path, 'utf8'), { syntax: 'typescript', dts: path.endsWith('.d.ts') });
  JSON.stringify(tree, (_, node) => {
    if (/^(Import|Export\w+)Declaration$/.test(node?.type)) found.push(node.source);
    if (node?.type === 'TsImportType') found.push(node.argument);
    if (node?.callee?.type === 'Import') found.push(node.arguments[0].expression);
    return node;
  });
  return found.filter((node) => node?.type === 'StringLiteral').map(({ value }) => value);
}

function packagesOf(specifiers) {
  const bare = specifiers.filter((specifier) => !/^[./]/.test(specifier) && !isBuiltin(specifier));
  return [...new Set(bare.map((specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]))];
}
