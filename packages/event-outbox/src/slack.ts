import { formatDuration, runName, shortCommit, splitRef } from '@dymploy/core';
import { type JobEvent, outcomeOf } from './job-event.ts';

/** A message for an incoming webhook of Slack, Mattermost or Discord's Slack endpoint. */
export function slackMessage(event: JobEvent): { text: string } {
  const took = event.duration_ms ? ` in ${formatDuration(event.duration_ms)}` : '';
  const at = `${asCode(splitRef(event.reference).name)} at ${asCode(shortCommit(event.commit))}`;
  const targets = (event.targets ?? []).map((target) => `\n• ${target.name}: ${target.state}`).join('');
  return { text: `${asCode(runName(event))} (${event.kind}) ${outcomeOf(event)}${took}: ${at}${targets}` };
}

/** Each of the three reads mentions its own way, so both `<` and `@` are disarmed. */
function asCode(text: string): string {
  const inert = text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('@', '@\u200b')
    .replaceAll('`', "'");
  return `\`${inert}\``;
}
