import { useEffect, useState } from 'preact/hooks';
import { api, session } from './api.ts';
import { JobPage } from './pages/job.tsx';
import { Overview } from './pages/overview.tsx';
import { RepositoryPage } from './pages/repository.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Logo } from './parts/icons.tsx';
import { Page, Trouble } from './parts/page.tsx';
import { usePolling } from './polling.ts';
import { HOME, usePath } from './router.ts';

export function App() {
  const path = usePath();
  const atStart = usePolling(api.isSignedIn, { isFinal: () => true });
  const [since, setSignedIn] = useState<boolean>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => session.addEventListener('ended', () => setSignedIn(false)), []);

  async function signOut(): Promise<void> {
    try {
      await api.signOut();
      setFailure(undefined);
      setSignedIn(false);
    } catch (error) {
      setFailure(`You are still signed in: ${(error as Error).message}.`);
    }
  }

  const signedIn = since ?? atStart.value;
  if (signedIn === undefined) return <Trouble error={atStart.error} />;
  if (!signedIn) return <SignIn onSignedIn={() => setSignedIn(true)} />;
  return (
    <>
      <header class="top">
        <a class="brand" href={HOME}>
          <Logo /> dymploy
        </a>
        <span class="bad" role="alert">
          {failure}
        </span>
        <button type="button" class="quiet" onClick={signOut}>
          Sign out
        </button>
      </header>
      <Route key={path} path={path} />
    </>
  );
}

function Route({ path }: { path: string }) {
  const [, kind, name = ''] = /^(jobs|repositories)\/(.+)$/.exec(path) ?? [];
  if (kind === 'jobs') return <JobPage id={name} />;
  if (kind === 'repositories') return <RepositoryPage name={name} />;
  if (path === '') return <Overview />;
  return (
    <Page title="Not found">
      <h1>There is no such page</h1>
      <a href={HOME}>Go to the overview</a>
    </Page>
  );
}
