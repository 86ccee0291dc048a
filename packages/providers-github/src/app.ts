import { MINUTE, type Repository, repositoryKey } from '@dymploy/core';
import {
  at,
  type ForgeApi,
  ForgeError,
  idAt,
  ignoreStatus,
  listAt,
  repositoryAt,
  textAt,
} from '@dymploy/provider-contract';
import type { SignIn } from './app-key.ts';
import { type Expiring, expiringCache } from './expiring-cache.ts';

const LEVELS = { contents: 'read', pull_requests: 'read', statuses: 'write' } as const;
export type Permission = keyof typeof LEVELS;

const TOKEN_MARGIN = 5 * MINUTE;
const LOOKUP_LIFE = 5 * MINUTE;
const PAGE_SIZE = 100;
const MAX_PAGES = 500;

/** What a GitHub App can do: find its installations and get their tokens. */
export function createApp(name: string, api: ForgeApi, signIn: SignIn) {
  const installations = expiringCache<number | undefined>();
  const tokens = expiringCache<string | undefined>();
  const tokenKey = (repository: Repository, permission: string) =>
    `${repositoryKey(repository)} ${repository.installation} ${permission}`;

  async function lookUp({ owner, repo }: Repository): Promise<Expiring<number | undefined>> {
    const request = { path: `/repos/${owner}/${repo}/installation`, authorization: await signIn() };
    const found = await api(request).catch(ignoreStatus(404));
    const active = found && !at(found, 'suspended_at');
    return { value: active ? idAt(found, 'id') : undefined, until: Date.now() + LOOKUP_LIFE };
  }

  async function mint(installation: number, scope: object, signal?: AbortSignal): Promise<Expiring<string>> {
    const path = `/app/installations/${installation}/access_tokens`;
    const answer = await api({ path, body: scope, authorization: await signIn() }, signal);
    return { value: textAt(answer, 'token'), until: Date.parse(textAt(answer, 'expires_at')) - TOKEN_MARGIN };
  }

  async function mintFor(
    repository: Repository,
    permission: Permission,
  ): Promise<Expiring<string | undefined>> {
    const scope = { repositories: [repository.repo], permissions: { [permission]: LEVELS[permission] } };
    // The App may have been removed or installed anew since the repository's installation was noted.
    const { installation: noted } = repository;
    const token = noted && (await mint(noted, scope).catch(ignoreStatus(404, 422)));
    if (token) return token;
    const { value: installation, until } = await lookUp(repository);
    return installation ? mint(installation, scope) : { value: undefined, until };
  }

  /** Counts the pages itself, so that no answer chooses where the credential goes next. */
  async function* pages(path: string, field: string[], authorize: SignIn, signal: AbortSignal) {
    for (let page = 1; page <= MAX_PAGES; page++) {
      const request = {
        path: `${path}?per_page=${PAGE_SIZE}&page=${page}`,
        authorization: await authorize(),
      };
      const items = listAt(await api(request, signal), ...field);
      yield* items;
      if (items.length < PAGE_SIZE) return;
    }
    throw new ForgeError(`${name}: ${path} lists over ${MAX_PAGES * PAGE_SIZE} entries`);
  }

  return {
    /** A token for this repository and permission alone; `undefined` if the App does not cover it. */
    tokenFor: (repository: Repository, permission: Permission, signal: AbortSignal) =>
      tokens.get(tokenKey(repository, permission), signal, () => mintFor(repository, permission)),

    /** After a refusal: what is remembered of the repository may be out of date. */
    distrust(repository: Repository): void {
      installations.distrust(repositoryKey(repository));
      for (const permission of Object.keys(LEVELS)) tokens.distrust(tokenKey(repository, permission));
    },

    findInstallation: (repository: Repository, signal: AbortSignal) =>
      installations.get(repositoryKey(repository), signal, () => lookUp(repository)),

    async listRepositories(signal: AbortSignal): Promise<Repository[]> {
      const repositories: Repository[] = [];
      for await (const entry of pages('/app/installations', [], signIn, signal)) {
        if (at(entry, 'suspended_at')) continue;
        const installation = idAt(entry, 'id');
        const token = await mint(installation, { permissions: { metadata: 'read' } }, signal);
        const authorize = async () => `Bearer ${token.value}`;
        for await (const item of pages('/installation/repositories', ['repositories'], authorize, signal)) {
          repositories.push({ ...repositoryAt(name, item, 'full_name'), installation });
        }
      }
      return repositories;
    },
  };
}
