import { execFileSync } from 'node:child_process';
import { dymploy } from '@dymploy/testkit/cli';
import { findProgram, fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

/** Each prints what the shell would offer at the end of $LINE, one word at the start of each line. */
const DRIVERS = {
  bash: `source ./script; read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _dymploy; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: 'source ./script; complete -C "$LINE"',
  // zsh completes only in its line editor, so one runs on a terminal of its own and notes each offer.
  zsh: `zmodload zsh/zpty; zpty editor zsh -f; zpty -w editor 'source ./editor.zsh'
    zpty -r editor seen '*READY*'; zpty -n -w editor "$LINE"$'\\t'; zpty -r editor seen '*DONE*'
    zpty -d editor; cat offers`,
};
const ZSH_EDITOR = `autoload -U compinit; compinit -uD; source ./script; : >offers
compadd() {
  local -a found
  [[ $* == *-[DAO]\\ * ]] || { builtin compadd -O found "$@"; print -rl -- $found >>offers; }
  builtin compadd "$@"
}
finish() { zle complete-word; print DONE; }; zle -N finish; bindkey '^I' finish; print READY`;

for (const [shell, driver] of Object.entries(DRIVERS)) {
  suiteNeeding([fromDebian([shell], [shell])], `completion in ${shell}`, () => {
    test('offers commands, subcommands, flags and choices', async () => {
      const script = (await dymploy(['completion', shell])).stdout;
      const cwd = writeFiles(scratchFolder(), { script, 'editor.zsh': ZSH_EDITOR });
      function offers(LINE) {
        const env = { PATH: process.env.PATH, HOME: cwd, TERM: 'xterm', LINE };
        const output = execFileSync(findProgram(shell), ['-c', driver], { cwd, env, timeout: 60_000 });
        return [...new Set(String(output).match(/^\S+/gm))].sort();
      }
      expect(offers('dymploy jo')).toEqual(['job', 'jobs']);
      expect(offers('dymploy cache ')).toEqual(['invalidate', 'list']);
      expect(offers('dymploy cache invalidate acme/shop --al')).toEqual(['--all']);
      expect(offers('dymploy rollback acme/shop --dr')).toEqual(['--dry-run']);
      expect(offers('dymploy completion z')).toEqual(['zsh']);
    });
  });
}
