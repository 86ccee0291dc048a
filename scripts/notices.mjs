import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences and notices of every library that one of these files belongs to. */
export function noticesFor(files) {
  const folders = new Set(
    files.flatMap((file) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return ['This package contains these libraries.\n', ...notices].join(`\n${'='.repeat(80)}\n`);
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { name, version, license, licenses, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /licen[cs]e|^copying|^notice/i.test(entry.name))
    .map((entry) => read(entry.name).trim());
  const terms = license ?? licenses?.map(({ type }) => type).join(' OR ');
  if (!terms && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package holds no licence file.`;
  return `${name} ${version} (${terms ?? 'see below'})\n\n${texts.join('\n\n') || credit}\n`;
}
