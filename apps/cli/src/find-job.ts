import type { Client } from '@dymploy/client';
import { UserError } from '@dymploy/core';

/** The id of the job that a JOB argument names: an id, or `provider/owner/repo#N`. */
export async function findJobId(client: Client, typed: string): Promise<string> {
  if (/^[\w-]+$/.test(typed)) return typed;
  const [, name, number] = /^([^\s#]+)\s*#\s*(0*[1-9]\d{0,14})$/.exec(typed.trim()) ?? [];
  if (!name)
    throw new UserError(`"${typed}" names no job: give an id, or provider/owner/repo#N with N from 1`);
  const [job] = await client.jobs({ name, number: Number(number), limit: 1 });
  if (!job) throw new UserError(`job not found: ${name} #${number}`, 'not_found');
  return job.id;
}
