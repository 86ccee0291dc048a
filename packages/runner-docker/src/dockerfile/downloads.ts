const ADDRESS = /https?:\/\/|git:\/\/|ssh:\/\/|git@/i;
const INSTRUCTION = /^\s*(ADD|ARG|ENV)\s+(.*)/is;
const VARIABLE = /\$\{?(\w+)/g;

/** Whether an `ADD` names an address, itself or through a variable of the Dockerfile or of `args`. */
export function addsAddress(dockerfile: string, args: Record<string, string>): boolean {
  const holders = new Set(Object.entries(args).flatMap(([name, value]) => (ADDRESS.test(value) ? name : [])));
  const holdsAddress = (text: string) =>
    ADDRESS.test(text) || [...text.matchAll(VARIABLE)].some(([, name = '']) => holders.has(name));

  for (const line of wholeLines(dockerfile)) {
    const [, keyword = '', rest = ''] = INSTRUCTION.exec(line) ?? [];
    if (keyword.toUpperCase() === 'ADD') {
      if (holdsAddress(rest)) return true;
      continue;
    }
    for (const definition of rest.split(/\s(?=\w+=)/)) {
      if (holdsAddress(definition)) holders.add(definition.split(/\W/, 1)[0] ?? '');
    }
  }
  return false;
}

/** A comment or a blank line does not end an instruction that goes on. */
function wholeLines(dockerfile: string): string[] {
  const goesOn = /^\ufeff?#[ \t]*escape[ \t]*=[ \t]*`/im.test(dockerfile) ? /`\n/g : /\\\n/g;
  const lines = dockerfile.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(goesOn, '')
    .split('\n');
}
