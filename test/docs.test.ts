import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseConfig, parseYaml } from '@dymploy/config';
import { parseManifest } from '@dymploy/manifest';
import { CHECKOUT, projectFiles } from '@dymploy/testkit/checkout-copy';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';

const pages = projectFiles()
  .filter((path) => path.endsWith('.md') && !path.includes('/test/'))
  .map((path) => join(CHECKOUT, path));

/** A YAML block's first line names its file. Another program's file is checked for syntax only. */
function checkBlock(text) {
  const [, file] = /^# (\S+\.ya?ml)\n/.exec(text) ?? [];
  if (!file) throw new Error(`start it with # dymploy.yaml, # config.yaml or another file's name:\n${text}`);
  const problems = [];
  if (/^dymploy\.ya?ml$/.test(file)) parseManifest(text);
  else if (/^config\.ya?ml$|config\.d\//.test(file)) parseConfig(text);
  else parseYaml(text, file, problems);
  expect(problems).toEqual([]);
}

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void found.push(token));
  return found.filter(({ type }) => types.includes(type));
}

function resolves(page, link) {
  const [path, anchor] = link.split('#').map(decodeURIComponent);
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(target)) return false;
  if (!anchor || !target.endsWith('.md')) return true;
  const slugger = new GithubSlugger();
  return tokensOf(target, 'heading').some(({ text }) => slugger.slug(text) === anchor);
}

describe.each(pages.map((page) => [page.slice(CHECKOUT.length), page]))('%s', (_, page) => {
  test('has only valid YAML blocks', () => {
    for (const { text, lang } of tokensOf(page, 'code')) if (/^ya?ml\b/i.test(lang)) checkBlock(text);
  });

  test('has only links that resolve', () => {
    const links = tokensOf(page, 'link', 'image').map(({ href }) => href);
    expect(links.filter((link) => !/^[a-z]+:/.test(link) && !resolves(page, link))).toEqual([]);
  });
});

test('the checks can fail', () => {
  const page = join(CHECKOUT, 'docs/manifest.md');
  expect(tokensOf(page, 'code').map(({ lang }) => lang)).toContain('yaml');
  expect(() => checkBlock('version: 1')).toThrow('start it with');
  expect(() => checkBlock('# dymploy.yaml\nversion: 1')).toThrow('build');
  expect(() => checkBlock('# config.yaml\nlsiten: ":80"')).toThrow('lsiten');
  expect(() => checkBlock('# prometheus.yml\nlist: [')).toThrow();
  const links = ['#value-types', '#no-such-heading', 'no-such-page.md'];
  expect(links.map((link) => resolves(page, link))).toEqual([true, false, false]);
});
