import { readFile, realpath, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { MIB, messageOf, UserError } from '@dymploy/core';
import type { Build, DockerfileImage } from '@dymploy/runner-contract';

/** A Dockerfile and its context, with every link resolved. */
export interface Source {
  dockerfile: string;
  context: string;
  args: Record<string, string>;
  text: string;
}

const SYNTAX_LINE = /^[^\w\n]*syntax[ \t]*=[ \t]*(\S*)/gim;
const OFFICIAL_SYNTAX = /^(docker\.io\/)?docker\/dockerfile(:[\w.-]+)?(@sha256:\w+)?$/;
const DOWNLOAD = /^[ \t]*ADD[ \t].*(https?:\/\/|git:\/\/|ssh:\/\/|git@)/im;

export async function readSource(build: Build, image: DockerfileImage): Promise<Source> {
  const workspace = await realpath(build.workspace);
  const dockerfile = await resolveInside(workspace, image.dockerfile, 'the Dockerfile');
  const context = await resolveInside(workspace, image.context, 'the context');
  const stats = await stat(dockerfile);
  if (!stats.isFile() || stats.size > MIB) {
    throw new UserError(`the Dockerfile ${image.dockerfile} must be a regular file of at most 1 MiB`);
  }
  if (!(await stat(context)).isDirectory()) throw new UserError(`the context ${image.context} is no folder`);
  const source = { dockerfile, context, args: image.args, text: await readFile(dockerfile, 'utf8') };
  if (build.untrusted) refuseOtherSyntax(source);
  // The engine itself does such a download, whatever network the instructions have.
  if (build.network === 'none' && DOWNLOAD.test(source.text.replace(/\\[ \t]*\r?\n/g, ''))) {
    throw new UserError(`${image.dockerfile} has an ADD from the network, which build.network: none forbids`);
  }
  return source;
}

async function resolveInside(workspace: string, path: string, what: string): Promise<string> {
  const resolved = await realpath(join(workspace, path)).catch((error) => {
    throw new UserError(`cannot find ${what} ${path}: ${messageOf(error)}`);
  });
  if (relative(workspace, resolved).split('/')[0] !== '..') return resolved;
  throw new UserError(`${what} ${path} leaves the repository through a link: keep it inside`);
}

/** Another front end is a program that may name any image on the engine. */
function refuseOtherSyntax({ text, args }: Source): void {
  const chosen = [...text.matchAll(SYNTAX_LINE)].map(([, name = '']) => name);
  if (args.BUILDKIT_SYNTAX) chosen.push(args.BUILDKIT_SYNTAX);
  // JSON can name a syntax too.
  if (chosen.every((name) => OFFICIAL_SYNTAX.test(name)) && !/^\s*(#!.*\s*)?\{/.test(text)) return;
  throw new UserError("the Dockerfile of a fork's pull request can name no syntax but docker/dockerfile");
}
