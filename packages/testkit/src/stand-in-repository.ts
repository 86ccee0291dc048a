import { createRepository, git } from './git.ts';

export interface Hosted {
  id: number;
  /** `owner/repo`. */
  name: string;
  isPrivate: boolean;
  bare: string;
  /** As posted, oldest first, with their `commit`. */
  statuses: Record<string, unknown>[];
  pulls: PullState[];
}

/** `after` may be a tag object. A deleted ref has `after` zero and no `commit`. */
export interface Update {
  ref: string;
  before: string;
  after: string;
  commit?: { id: string; message: string };
}

export interface PullState {
  number: number;
  base: string;
  head: string;
  source: Hosted;
  commit: string;
  open: boolean;
}

export type PullAction = 'opened' | 'pushed' | 'edited' | 'closed';

export interface SignedDelivery {
  headers: Record<string, string>;
  body: string;
  /** To add to the hook's address, with its `?`. */
  search?: string;
}

export type ForgeMessage = [event: string, payload: unknown];

/** How a forge words what happened to a repository. */
export interface Announcer {
  pushed(repository: Hosted, updates: Update[]): ForgeMessage[];
  pullRequest?(repository: Hosted, pull: PullState, action: PullAction): ForgeMessage;
  pullRef?(number: number): string;
}

interface Forge {
  host(name: string): Hosted;
  dialect: Announcer;
  sign(...message: ForgeMessage): SignedDelivery;
}

export const NO_COMMIT = '0'.repeat(40);

/** A repository on a stand-in, with a working copy. Its own `push` tells no webhook, like a lost delivery. */
export function hostRepository(name: string, { host, dialect, sign }: Forge) {
  const hosted = host(name);
  const copy = createRepository(hosted.bare);
  const webhooks: string[] = [];

  async function announce(messages: ForgeMessage[]): Promise<SignedDelivery[]> {
    const deliveries = messages.map((message) => sign(...message));
    for (const delivery of deliveries) {
      for (const url of webhooks) await deliver(url, delivery);
    }
    return deliveries;
  }

  /** Pushes the refspecs and tells the webhooks. Resolves to the deliveries, also when there is no webhook. */
  function publish(...refspecs: string[]): Promise<SignedDelivery[]> {
    const before = refsOf(hosted.bare);
    copy.git('push', '--force', 'origin', ...refspecs);
    return announce(dialect.pushed(hosted, updatesSince(before, hosted.bare)));
  }

  /** Proposes the working copy's HEAD, as the branch `head` of this repository or of a new fork. */
  async function openPullRequest({ head = 'feature', base = 'main', fork = false } = {}) {
    const number = hosted.pulls.length + 1;
    const source = fork ? host(`guest${hosted.id}/fork${number}`) : hosted;
    if (fork) createRepository(source.bare);
    const pull: PullState = { number, base, head, source, commit: '', open: true };
    hosted.pulls.push(pull);
    const tell = (action: PullAction) =>
      announce(dialect.pullRequest ? [dialect.pullRequest(hosted, pull, action)] : []);
    const push = (action: PullAction) => {
      pull.commit = copy.git('rev-parse', 'HEAD');
      copy.git('push', '--force', source.bare, `HEAD:refs/heads/${head}`);
      if (dialect.pullRef) copy.git('push', '--force', 'origin', `HEAD:${dialect.pullRef(number)}`);
      return tell(action);
    };
    return {
      number,
      deliveries: await push('opened'),
      push: () => push('pushed'),
      edit: () => tell('edited'),
      close() {
        pull.open = false;
        return tell('closed');
      },
    };
  }

  return {
    ...copy,
    name,
    publish,
    openPullRequest,
    addWebhook: (url: string) => void webhooks.push(url),
    /** Oldest first. */
    statuses: (commit: string) => hosted.statuses.filter((status) => status.commit === commit),
  };
}

/** Posts a delivery to a hook's address. */
export async function deliver(url: string, { headers, body, search = '' }: SignedDelivery) {
  const response = await fetch(url + search, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    signal: AbortSignal.timeout(30_000),
  });
  return { code: response.status, text: await response.text() };
}

export function hasCommit({ bare }: Hosted, commit: string): boolean {
  return git(bare, 'rev-list', '--no-walk', '--ignore-missing', commit) === commit;
}

function refsOf(bare: string): Map<string, string> {
  const lines = git(bare, 'for-each-ref', '--format=%(refname) %(objectname)').split('\n');
  return new Map(lines.filter(Boolean).map((line) => line.split(' ') as [string, string]));
}

function updatesSince(old: Map<string, string>, bare: string): Update[] {
  const now = refsOf(bare);
  const moved = [...new Set([...old.keys(), ...now.keys()])].filter((ref) => old.get(ref) !== now.get(ref));
  return moved.map((ref) => {
    const [before = NO_COMMIT, after = NO_COMMIT] = [old.get(ref), now.get(ref)];
    if (after === NO_COMMIT) return { ref, before, after };
    const text = git(bare, 'log', '-1', '--format=%H%B', after);
    return { ref, before, after, commit: { id: text.slice(0, 40), message: text.slice(40) } };
  });
}
