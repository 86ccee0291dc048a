import { type Dialect, type ForgeState, NOT_FOUND, startStandIn } from './forge-stand-in.ts';
import { type Hosted, hasCommit, NO_COMMIT } from './stand-in-repository.ts';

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
    pullRequest(repository, { number, base, head, source, commit, open }, action) {
      const object_attributes = {
        iid: number,
        action: ACTIONS[action],
        state: open ? 'opened' : 'closed',
        source_branch: head,
        target_branch: base,
        source_project_id: source.id,
        target_project_id: repository.id,
        last_commit: { id: commit },
        ...(action === 'pushed' && { oldrev: NO_COMMIT }),
      };
      return ['Merge Request Hook', { project: project(repository), object_attributes }];
    },
    pullRef: (number) => `refs/merge-requests/${number}/head`,
    mayClone: ({ isPrivate }, login) => (login ? login === `oauth2:${token}` : !isPrivate),
    api({ path, authorization, body }) {
      if (authorization !== `Bearer ${token}`) return [401, { message: '401 Unauthorized' }];
      const [, name = '', commit = ''] = /^\/api\/v4\/projects\/([^/]+)\/statuses\/(\w+)$/.exec(path) ?? [];
      const repository = repositories.get(decodeURIComponent(name));
      if (!repository || !body.ref || !hasCommit(repository, commit)) return NOT_FOUND;
      if (!/^(pending|running|success|failed|canceled)$/.test(`${body.state}`))
        return [400, { error: 'state' }];
      const last = repository.statuses.findLast(
        (status) => status.commit === commit && status.name === body.name,
      );
      const repeats = { pending: ['pending', 'running'], running: ['running'] }[`${body.state}`];
      if (repeats?.includes(`${last?.state}`)) {
        return [400, { message: `Cannot transition status via :enqueue from :${last?.state}` }];
      }
      repository.statuses.push({ ...body, commit });
      return [201, body];
    },
  };
}
