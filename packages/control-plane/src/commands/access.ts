import type { Job } from '@dymploy/core';
import type { App } from '../apps/catalogue.ts';
import type { Context } from '../context.ts';
import { owns } from '../tenancy.ts';
import { type Command, Refusal } from './command.ts';

/** The application that a command names, if it is accepted. A stale revision is refused. */
export async function findAccepted({ registry }: Context, command: Command): Promise<App | undefined> {
  const { revision, apps } = await registry.current();
  if (revision !== command.revision) throw new Refusal('pending_acceptance');
  const app = apps.get(command.app);
  return app?.accepted ? app : undefined;
}

export async function authorize(context: Context, command: Command): Promise<App> {
  const app = await findAccepted(context, command);
  if (!app) throw new Refusal('pending_acceptance');
  const objection = await context.check(app.application);
  if (objection) throw new Error(objection);
  return app;
}

/** Another tenant's job looks exactly like one that never was. */
export async function authorizeJob(context: Context, command: Command): Promise<Job> {
  const { application } = await authorize(context, command);
  const job = await context.host.jobs.get(command.job);
  if (!job || !owns(context, application, job)) throw new Refusal('not_found');
  return job;
}
