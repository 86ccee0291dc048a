import { type Dialect, type ForgeState, NOT_FOUND, startStandIn } from './forge-stand-in.ts';
import { type Hosted, hasCommit, NO_COMMIT, type PullState } from './stand-in-repository.ts';

const ACTIONS = { opened: 'open', pushed: 'update', edited: 'update', closed: 'close' };

/** A stand-in for GitLab, from its published formats. */
export function startGitlab(options: { tls?: boolean } = {}) {
  return startStandIn(gitlabDialect, options);
}

function gitlabDialect({ secret, token, repositories }: ForgeState): Dialect {
  const project = ({ id, name }: Hosted) => ({ id, path_with_namespace: name });
  return {
    sign: (event, body, id) => ({
      headers: { 'x-gitlab-event': event, 'idempotency-key': id, 'x-gitlab-token': secret },
      body,
    }),
    pushed: (repository, updates) =>
      updates.map(({ commit, ...update }) => [
        update.ref.startsWith('refs/tags/') ? 'Tag Push Hook' : 'Push Hook',
        {
          ...update,
          checkout_sha: commit?.id ?? null,
          commits: commit ? [commit] : [],
          project: project(repository),
        },
      ]),
    pullRequest(repository, pull, action) {
      const object_attributes = {
        ...aboutPull(repository, pull),
        action: ACTIONS[action],
        last_commit: { id: pull.commit },
        ...(action === 'pushed' && { oldrev: NO_COMMIT }),
      };
      return ['Merge Request Hook', { project: project(repository), object_attributes }];
    },
    pullRef: (number) => `refs/merge-requests/${number}/head`,
    mayClone: ({ isPrivate }, login) => (login ? login === `oauth2:${token}` : !isPrivate),
    api({ path, authorization, body }) {
      const [, name = '', kind, id = ''] = /^\/api\/v4\/projects\/([^/]+)\/(\w+)\/(\w+)$/.exec(path) ?? [];
      const repository = repositories.get(decodeURIComponent(name));
      const isPublicRead = !authorization && kind === 'merge_requests' && repository?.isPrivate === false;
      if (authorization !== `Bearer ${token}` && !isPublicRead) return [401, { message: '401 Unauthorized' }];
      const pull = kind === 'merge_requests' && repository?.pulls[Number(id) - 1];
      if (repository && pull) return [200, aboutPull(repository, pull)];
      if (kind !== 'statuses' || !repository || !body.ref || !hasCommit(repository, id)) return NOT_FOUND;
      if (!/^(pending|running|success|failed|canceled)$/.test(`${body.state}`))
        return [400, { error: 'state' }];
      const last = repository.statuses.findLast(
        (status) => status.commit === id && status.name === body.name,
      );
      const repeats = { pending: ['pending', 'running'], running: ['running'] }[`${body.state}`];
      if (repeats?.includes(`${last?.state}`)) {
        return [400, { message: `Cannot transition status via :enqueue from :${last?.state}` }];
      }
      repository.statuses.push({ ...body, commit: id });
      return [201, body];
    },
  };
}

function aboutPull(repository: Hosted, { number, base, head, source, open }: PullState) {
  return {
    iid: number,
    state: open ? 'opened' : 'closed',
    source_branch: head,
    target_branch: base,
    source_project_id: source.id,
    target_project_id: repository.id,
  };
}
