import { OFFICIAL_SYNTAX } from '../dockerfile/front-end.ts';

/** Why the classic builder cannot build a Dockerfile as BuildKit would. */
export class NeedsBuildKit extends Error {}

export interface Instruction {
  line: number;
  /** In upper case. */
  keyword: string;
  flags: { from?: string; chown?: string };
  rest: string;
}

const KEYWORDS = new Set(
  'ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER RUN SHELL STOPSIGNAL USER VOLUME WORKDIR'.split(
    ' ',
  ),
);
const DIRECTIVE = /^[ \t]*#[ \t]*(\w+)[ \t]*=[ \t]*(\S*)/;
const PLAIN_FLAG = /^--(from|chown)=([\w$:{}./@-]+)[ \t]+/;
const HEREDOC = /(^|\s)\d*<<-?["']?\w/;
const BUILDKIT_ARGUMENT = /\b((BUILD|TARGET)(PLATFORM|OS|ARCH|VARIANT)\b|BUILDKIT_\w+)/;
/** The engine reads no line over 64 KiB. */
const LONGEST_LINE = 60_000;

/**
 * The instructions of a Dockerfile, each on one line. Strict, since the engine must read each line as it is
 * read here: anything else throws `NeedsBuildKit`.
 */
export function readInstructions(text: string): Instruction[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
  checkDirectives(lines);
  const instructions: Instruction[] = [];
  let open: { line: number; text: string } | undefined;
  for (const [index, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const trimmed = line.trimEnd();
    const goesOn = trimmed.endsWith('\\');
    open ??= { line: index + 1, text: '' };
    open.text += goesOn ? trimmed.slice(0, -1) : trimmed;
    if (goesOn) continue;
    instructions.push(readInstruction(open.line, open.text.trim()));
    open = undefined;
  }
  if (open) instructions.push(readInstruction(open.line, open.text.trim()));
  return instructions;
}

function checkDirectives(lines: string[]): void {
  for (const line of lines) {
    const [, name, value = ''] = DIRECTIVE.exec(line.toLowerCase()) ?? [];
    if (!name) return;
    if ((name === 'syntax' && !OFFICIAL_SYNTAX.test(value)) || (name === 'escape' && value !== '\\')) {
      throw new NeedsBuildKit(`its ${name} directive`);
    }
  }
}

function readInstruction(line: number, text: string): Instruction {
  const refusal = (what: string) => new NeedsBuildKit(`${what.slice(0, 40)} in line ${line}`);
  if (Buffer.byteLength(text) > LONGEST_LINE) throw refusal('the very long instruction');
  const [start = '', word = ''] = /^([^ \t]*)[ \t]*/.exec(text) ?? [];
  const keyword = word.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  if (!KEYWORDS.has(keyword)) throw refusal(word);
  const flags: Instruction['flags'] = {};
  let rest = text.slice(start.length);
  const copies = keyword === 'COPY' || keyword === 'ADD';
  for (let flag = PLAIN_FLAG.exec(rest); flag && copies; flag = PLAIN_FLAG.exec(rest)) {
    flags[flag[1] as keyof typeof flags] = flag[2];
    rest = rest.slice(flag[0].length);
  }
  if (keyword !== 'HEALTHCHECK' && rest.startsWith('--'))
    throw refusal(`${keyword} ${/^[^=\s]*/.exec(rest)}`);
  if (/^[\s\u0085]/.test(rest) || /\\[\s\u0085]*$/.test(rest.slice(rest.lastIndexOf('\\'))))
    throw refusal('the unusual spacing');
  if ((copies || keyword === 'RUN') && HEREDOC.test(rest)) throw refusal('the here-document');
  if (keyword === 'ADD' && /git@|git:\/\/|ssh:\/\/|:\/\/\S{0,2000}\.git\b/.test(rest))
    throw refusal('ADD of a repository');
  const argument = (keyword === 'ARG' || keyword === 'FROM') && BUILDKIT_ARGUMENT.exec(rest);
  if (argument) throw refusal(argument[0]);
  return { line, keyword, flags, rest };
}
