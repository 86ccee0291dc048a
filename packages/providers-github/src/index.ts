import { type Repository, repositoryName } from '@dymploy/core';
import {
  createForgeApi,
  createHook,
  ForgeError,
  type ForgeRequest,
  gitAccess,
  githubStylePullRequest,
  githubStylePullRequests,
  githubStylePush,
  githubStyleStatus,
  type Hook,
  header,
  hmacCheck,
  loginAs,
  type Provider,
  type ProviderSettings,
  readConnection,
  remoteAt,
} from '@dymploy/provider-contract';
import type { Permission } from './app.ts';
import { createApp } from './app.ts';
import { readAppKey } from './app-key.ts';

export function createGithubProvider(name: string, settings: ProviderSettings): Provider {
  const connection = readConnection(name, settings, { defaultUrl: 'https://github.com' });
  const api = createForgeApi(connection, apiUrlOf(connection.url));
  const signIn = readAppKey(name, settings);
  const app = signIn && createApp(name, api, signIn);
  const tokenFor = async (repository: Repository, permission: Permission, signal: AbortSignal) =>
    app ? app.tokenFor(repository, permission, signal) : connection.token;

  const send = (
    repository: Repository,
    request: ForgeRequest,
    token: string | undefined,
    signal: AbortSignal,
  ) =>
    api({ ...request, authorization: token && `Bearer ${token}` }, signal).catch((error) => {
      if (error instanceof ForgeError && error.status === 401) app?.distrust(repository);
      throw error;
    });

  const git = gitAccess(async (repository, signal) => {
    const token = await tokenFor(repository, 'contents', signal);
    return remoteAt(connection, repository, loginAs('x-access-token', token));
  }, app?.distrust);

  const postStatus: Provider['postStatus'] = async (revision, status, signal) => {
    const token = await tokenFor(revision, 'statuses', signal);
    if (!token) {
      throw new ForgeError(`the App is not installed on ${repositoryName(revision)}`, { permanent: true });
    }
    await send(revision, githubStyleStatus(revision, status), token, signal);
  };

  return {
    name,
    disablesFailingHooks: false,
    hook: connection.secret ? githubHook(name, connection.secret) : undefined,
    ...git,
    pullRequests: githubStylePullRequests(git, async (repository, path, signal) =>
      send(repository, { path }, await tokenFor(repository, 'pull_requests', signal), signal),
    ),
    ...(app && { findInstallation: app.findInstallation, listRepositories: app.listRepositories }),
    ...((app || connection.token) && { postStatus }),
  };
}

function githubHook(name: string, secret: string): Hook {
  const isSigned = hmacCheck(secret, 'sha256=');
  return createHook({
    authenticate: (request) => isSigned(header(request, 'x-hub-signature-256'), request.body),
    idHeader: 'x-github-delivery',
    eventHeader: 'x-github-event',
    readers: {
      push: (payload) => githubStylePush(name, payload),
      pull_request: (payload) => githubStylePullRequest(name, payload),
    },
  });
}

/** GitHub's own hosts have the API on a host beside them; Enterprise Server has it under a path. */
function apiUrlOf(url: string): string {
  const { host } = new URL(url);
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${url}/api/v3`;
}
