import type { Job } from '@dymploy/core';
import { listsInstallation, listsRef, repositoryOf } from '../apps/application.ts';
import type { Context } from '../context.ts';
import { claimFor, tenantOf } from '../tenancy.ts';
import { authorize } from './access.ts';
import { type Command, hasBytes, Refusal } from './command.ts';

/** The same request gives the same job. Calls must not overlap. */
export async function enqueue(context: Context, command: Command, signal: AbortSignal): Promise<Job> {
  const { ref, request_id: request } = command;
  const app = await authorize(context, command);
  const { application, digest } = app;
  if (!listsRef(application, ref)) throw new Error("ref is not one of the app's branches or tags, in full");
  if (!hasBytes(request, 8, 128)) throw new Error('request_id is not 8 to 128 bytes long');

  const origin = { ...tenantOf(context, application), request };
  const [earlier] = await context.host.jobs.list({ origin, limit: 1 });
  if (earlier?.origin?.ref === ref && earlier.origin.definition === digest) return earlier;
  if (earlier) throw new Error('request_id was used for another ref or definition');

  return context.host.enqueue(repositoryOf(application), ref, async (revision) => {
    // The forge has taken its time, in which the app may have been revoked.
    signal.throwIfAborted();
    const now = (await context.registry.current()).apps.get(application.id);
    if (!now?.accepted || now.digest !== digest) throw new Refusal('pending_acceptance');
    if (!listsInstallation(application, revision))
      throw new Error("the installation is not one of the app's");
    return claimFor(context, app, revision, { trigger: 'user', request });
  });
}
