import { randomUUID } from 'node:crypto';
import { createRepository as createWorkingCopy } from './git.ts';
import { runGitea } from './gitea-server.ts';
import { until } from './process.ts';
import { secretFile } from './scratch.ts';

export { GITEA } from './gitea-server.ts';

export interface GiteaStatus {
  id: number;
  state: string;
  context: string;
  description: string;
  target_url: string;
}

/** A real Gitea, whose user `acme` owns the repositories and whose user `guest` forks them. */
export async function startGitea() {
  const { tokens, ...server } = await runGitea(['acme', 'guest']);
  const [owner, guest] = tokens.map((token) => actingAs(server.url, token)) as [User, User];
  const secret = randomUUID();
  return {
    ...server,
    secret,
    token: owner.token,
    api: owner.api,
    /** The keys of a `webhooks` entry. */
    settings: { url: server.url, secret_file: secretFile(secret), token_file: secretFile(owner.token) },
    /** `name` is `acme/<repo>`. */
    async createRepository(name: string, { isPrivate = true } = {}) {
      await owner.api('POST', '/user/repos', {
        name: name.split('/')[1],
        private: isPrivate,
        default_branch: 'main',
      });
      return giteaRepository(name, owner, guest, secret);
    },
  };
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;
type User = ReturnType<typeof actingAs>;

function giteaRepository(name: string, owner: User, guest: User, secret: string) {
  const path = `/repos/${name}`;
  const { bare: _, ...copy } = createWorkingCopy();
  const pushUrl = owner.pushUrl(name);
  copy.git('remote', 'set-url', 'origin', pushUrl);
  let forked: Promise<string> | undefined;

  /** Lets the guest read the repository and fork it. Resolves to the fork's push address. */
  function fork(): Promise<string> {
    forked ??= owner
      .api('PUT', `${path}/collaborators/guest`, { permission: 'read' })
      .then(() => guest.api<{ full_name: string }>('POST', `${path}/forks`, {}))
      .then(({ full_name }) => guest.pushUrl(full_name));
    return forked;
  }

  /** Proposes the working copy's HEAD, as the branch `head` of this repository or of the guest's fork. */
  async function openPullRequest({ head = 'feature', base = 'main', fork: fromFork = false } = {}) {
    // Gitea learns of a push a moment after it ends.
    await until(`the branch ${base}`, () => owner.api('GET', `${path}/branches/${base}`));
    const [author, source] = fromFork ? [guest, await fork()] : [owner, pushUrl];
    const push = async () => void copy.git('push', '--force', source, `HEAD:refs/heads/${head}`);
    await push();
    const proposal = { title: 'A change', base, head: fromFork ? `guest:${head}` : head };
    const { number } = await until('a pull request', () =>
      author.api<{ number: number }>('POST', `${path}/pulls`, proposal),
    );
    const pull = `${path}/pulls/${number}`;
    return {
      number,
      push,
      edit: () => owner.api('PATCH', pull, { title: randomUUID() }),
      close: () => owner.api('PATCH', pull, { state: 'closed' }),
      reopen: () => owner.api('PATCH', pull, { state: 'open' }),
      /** Resolves to the merge commit. */
      async merge(): Promise<string> {
        await until('the merge', () => owner.api('POST', `${pull}/merge`, { Do: 'merge' }));
        return (await owner.api<{ merge_commit_sha: string }>('GET', pull)).merge_commit_sha;
      },
    };
  }

  return {
    ...copy,
    name,
    pushUrl,
    guestUrl: guest.pushUrl(name),
    fork,
    openPullRequest,
    publish: async (...refspecs: string[]) => void copy.git('push', '--force', 'origin', ...refspecs),
    addWebhook: (url: string, { form = false } = {}) =>
      owner.api('POST', `${path}/hooks`, {
        type: 'gitea',
        active: true,
        events: ['push', 'create', 'delete', 'pull_request'],
        config: { url, secret, content_type: form ? 'form' : 'json' },
      }),
    /** Oldest first. */
    async statuses(commit: string): Promise<GiteaStatus[]> {
      const found = await owner.api<(GiteaStatus & { status: string })[]>(
        'GET',
        `${path}/statuses/${commit}?limit=50`,
      );
      return found.map(({ status, ...rest }) => ({ ...rest, state: status })).sort((a, b) => a.id - b.id);
    },
  };
}

function actingAs(url: string, token: string) {
  return {
    token,
    pushUrl: (name: string) => `${url.replace('//', `//git:${token}@`)}/${name}.git`,
    async api<Answer = object>(method: string, path: string, body?: object): Promise<Answer> {
      const response = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
      return JSON.parse(text || '{}');
    },
  };
}
