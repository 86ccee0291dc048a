import { formatDuration, SECOND, UserError, withDeadline } from '@dymploy/core';
import type { Control } from './control.ts';
import type { SshLimits } from './settings.ts';

interface Selection {
  /** The start of the tags to end, and of those among them to spare. */
  tagged: string;
  except?: string;
  signal?: AbortSignal;
}

/**
 * Ends the process groups of unfinished commands, and resolves to how many there were. They are found by the
 * tag in the arguments of a live process and never by a stored number, so a reused pid cannot be hit.
 */
export async function endCommands(
  control: Control,
  { stopGrace }: SshLimits,
  { tagged, except = 'none', signal }: Selection,
): Promise<number> {
  const milliseconds = stopGrace + 15 * SECOND;
  const expired = () =>
    new UserError(
      `the target did not end its commands within ${formatDuration(milliseconds)}`,
      'unavailable',
    );
  const found = await withDeadline({ milliseconds, expired, signal }, (deadline) =>
    control.ask(`(${program(tagged, except, stopGrace)})`, deadline),
  );
  if (!found.endsWith('\n')) throw new Error('the target failed to list its processes');
  // A shell that still waited for its command was alone in its group.
  const groups = found.trim().split(' ');
  return new Set(groups.filter((group, index) => groups.indexOf(group) < index)).size;
}

function program(tagged: string, except: string, grace: number): string {
  return `exec 2>/dev/null </dev/null
processes() {
  if [ -r /proc/self/stat ]; then
    for file in $(grep -l ${tagged} /proc/[0-9]*/cmdline); do
      case $file in /proc/$$/*) continue;; esac
      # Logins may share a uid, as those of a container and its host do.
      home=$(tr '\\0' '\\n' <"\${file%/*}/environ" | grep '^HOME=') && [ "$home" != "HOME=$HOME" ] && continue
      [ -O "$file" ] && read -r _ _ _ _ group _ <"\${file%/*}/stat" && echo "$group $(tr '\\0' ' ' <"$file")"
    done
  else
    ps -ww -U "$(id -u)" -o pgid= -o args=
  fi
}
found=$(processes | while read -r group program option tag; do
  case "$program $option $tag" in
    *'sh -s ${except}'*) ;;
    *'sh -s ${tagged}'*) [ "$group" -gt 1 ] && printf '%s ' "$group";;
  esac
done)
left=
for group in $found; do
  case "$left " in *" $group "*) ;; *) left="$left $group";; esac
done
signal() {
  groups=$left left=
  for group in $groups; do kill "-$1" "-$group" && lives "$group" && left="$left $group"; done
}
# A zombie still takes signals, and in a container nobody may ever collect it.
lives() {
  [ ! -r /proc/self/stat ] || grep -q ") [^Z] [0-9]* $1 " /proc/[0-9]*/stat
}
await() {
  ticks=$1
  while signal 0; [ -n "$left" ] && [ "$ticks" -gt 0 ]; do
    if sleep 0.05; then ticks=$((ticks - 1)); else sleep 1; ticks=$((ticks - 20)); fi
  done
}
signal TERM; signal CONT; await ${Math.ceil(grace / 50)}
signal KILL; await 20
echo "$found"`;
}
