import { type Repository, type Revision, splitRef } from '@dymploy/core';
import {
  type CommitStatus,
  createForgeApi,
  createPullRequests,
  ForgeError,
  type ForgeRequest,
  gitAccess,
  listPullRequestRefs,
  loginAs,
  type Provider,
  type ProviderSettings,
  readConnection,
  remoteAt,
  textAt,
} from '@dymploy/provider-contract';
import { gitlabHook, pullRequestOf } from './hook.ts';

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
  const authorization = token && `Bearer ${token}`;
  const git = gitAccess(async (repository) => remoteAt(connection, repository, loginAs('oauth2', token)));
  return {
    name,
    disablesFailingHooks: true,
    hook: secret ? gitlabHook(name, secret) : undefined,
    ...git,
    pullRequests: createPullRequests({
      get: (repository, number, signal) =>
        api({ path: `${projectPath(repository)}/merge_requests/${number}`, authorization }, signal),
      readOpen: (request) => (textAt(request, 'state') === 'opened' ? pullRequestOf(request) : undefined),
      list: listPullRequestRefs(git, 'refs/merge-requests'),
    }),
    ...(token && {
      async postStatus(revision, status, signal) {
        const request = { ...statusRequest(revision, status), authorization };
        await api(request, signal).catch(ignoreRepeatedState);
      },
    }),
  };
}

function projectPath({ owner, repo }: Repository): string {
  return `/projects/${encodeURIComponent(`${owner}/${repo}`)}`;
}

function statusRequest(revision: Revision, { state, context, description, url }: CommitStatus): ForgeRequest {
  const { commit, ref, pullRequest } = revision;
  return {
    path: `${projectPath(revision)}/statuses/${commit}`,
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
