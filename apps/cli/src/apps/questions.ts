import { createInterface } from 'node:readline';
import type { Application } from '@dymploy/control-plane';
import { UserError } from '@dymploy/core';
import { print, write } from '../terminal/output.ts';
import { quoted, repositoryNameOf } from './wording.ts';

/** Throws unless every answer is yes. */
export async function askAbout(application: Application): Promise<void> {
  print([
    `Application ${quoted(application.id)}`,
    `  owner         ${quoted(application.owner_id)}`,
    `  project       ${quoted(application.project_id)}`,
    `  installations ${application.repository.installation_ids?.join(', ') || 'any'}`,
  ]);
  const input = createInterface({ input: process.stdin });
  const answers = input[Symbol.asyncIterator]();
  try {
    for (const question of questionsOn(application)) {
      await write(`${question}? [y/N] `);
      const { value = '', done } = await answers.next();
      if (done || !process.stdin.isTTY) await write('\n');
      if (!/^y(es)?$/i.test(value.trim())) throw new UserError('not confirmed, so nothing was accepted');
    }
  } finally {
    input.close();
  }
}

function questionsOn(application: Application): string[] {
  const { environment, repository, targets } = application;
  return [
    `Build the repository ${quoted(repositoryNameOf(application))}`,
    repository.branches?.length && `Build the branches ${quoted(repository.branches)}`,
    repository.tags?.length && `Build the tags ${quoted(repository.tags)}`,
    environment && `Use the environment ${quoted(environment)}`,
    ...(targets ?? []).map(({ name, user, host, port, upload_dir, secrets_ref }) =>
      [
        `Deploy to the target ${quoted(name)} as ${quoted(user)} on ${quoted(host)}`,
        port && `port ${port}`,
        upload_dir && `uploading to ${quoted(upload_dir)}`,
        secrets_ref && 'with its secrets',
      ]
        .filter(Boolean)
        .join(', '),
    ),
  ].filter((question): question is string => Boolean(question));
}
