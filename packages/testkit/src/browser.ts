import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findProgram, fromDebian } from './requirement.ts';

export const CHROMIUM = fromDebian(['chromium'], ['chromium', 'fonts-dejavu-core']);

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

export type TestBrowser = Awaited<ReturnType<typeof startBrowser>>;

/** Headless Chromium, which can reach loopback only. */
export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
  });
  return {
    /** A page in a profile of its own. `problems` gathers script errors, dialogs and content-policy violations. */
    async visitor(options: BrowserContextOptions = {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 800 },
        locale: 'en-US',
        ...options,
      });
      const page = await context.newPage();
      const problems: string[] = [];
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('dialog', (dialog) => {
        problems.push(`dialog: ${dialog.message()}`);
        void dialog.dismiss();
      });
      await context.exposeFunction('reportViolation', (what: string) =>
        problems.push(`content policy: ${what}`),
      );
      await context.addInitScript(
        "addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective))",
      );
      return { page, context, problems };
    },
    stop: () => browser.close(),
  };
}

/** Opens an address of the dashboard and signs in there, as a person would. */
export async function signIn(page: Page, url: string, token: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel('API token').fill(token);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}
