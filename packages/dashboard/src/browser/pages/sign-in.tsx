import { useEffect, useRef, useState } from 'preact/hooks';
import { api } from '../api.ts';
import { Logo } from '../parts/icons.tsx';

export function SignIn({ onSignedIn }: { onSignedIn(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    document.title = 'Sign in · dymploy';
    field.current?.focus();
  }, []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setProblem(undefined);
    try {
      await api.signIn(field.current?.value ?? '');
      if (!(await api.isSignedIn()))
        throw new Error('the browser did not keep the cookie; allow cookies for this site');
      onSignedIn();
    } catch (error) {
      setProblem(`Not signed in: ${(error as Error).message}.`);
      field.current?.select();
    }
  }

  return (
    <main class="sign-in">
      <form class="card" method="post" onSubmit={submit}>
        <Logo />
        <h1>Sign in to dymploy</h1>
        <label for="token">API token</label>
        <input
          ref={field}
          id="token"
          type="password"
          autocomplete="current-password"
          aria-describedby="hint"
          required
        />
        <p id="hint" class="small muted">
          It is on the server, in the file that <code>api.token_file</code> names.
        </p>
        <p class="bad" role="alert">
          {problem}
        </p>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
