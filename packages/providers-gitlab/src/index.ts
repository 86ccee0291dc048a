import { type Revision, splitRef } from '@dymploy/core';
import {
  type CommitStatus,
  createForgeApi,
  ForgeError,
  type ForgeRequest,
  gitAccess,
  loginAs,
  type Provider,
  type ProviderSettings,
  readConnection,
  remoteAt,
} from '@dymploy/provider-contract';
import { gitlabHook } from './hook.ts';

const STATES = {
  queued: 'pending',
  running: 'running',
  success: 'success',
  failure: 'failed',
  error: 'failed',
};
const MAX_FIELD_LENGTH = 255;

export function createGitlabProvider(name: string, settings: ProviderSettings): Provider {
  const connection = readConnection(name, settings, { defaultUrl: 'https://gitlab.com' });
  const { url, secret, token } = connection;
  const api = createForgeApi(connection, `${url}/api/v4`);
  return {
    name,
    disablesFailingHooks: true,
    hook: secret ? gitlabHook(name, secret) : undefined,
    ...gitAccess(async (repository) => remoteAt(connection, repository, loginAs('oauth2', token))),
    ...(token && {
      async postStatus(revision, status, signal) {
        const request = { ...statusRequest(revision, status), authorization: `Bearer ${token}` };
        await api(request, signal).catch(ignoreRepeatedState);
      },
    }),
  };
}

function statusRequest(revision: Revision, { state, context, description, url }: CommitStatus): ForgeRequest {
  const { owner, repo, commit, ref, pullRequest } = revision;
  return {
    path: `/projects/${encodeURIComponent(`${owner}/${repo}`)}/statuses/${commit}`,
    body: {
      state: STATES[state],
      name: context,
      // A fork's status goes under the merge request's ref, never under a branch that shares its name.
      ref: pullRequest?.head ?? splitRef(ref).name,
      description: description.slice(0, MAX_FIELD_LENGTH),
      target_url: url && url.length <= MAX_FIELD_LENGTH ? url : undefined,
    },
  };
}

/** GitLab refuses `pending` or `running` for a status that has got that far already. */
function ignoreRepeatedState(error: unknown): void {
  const refused = error instanceof ForgeError && error.status === 400;
  if (!(refused && error.message.includes('Cannot transition status'))) throw error;
}
