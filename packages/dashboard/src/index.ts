/** Set by the bundler, from `bundle.mjs`. */
declare const DYMPLOY_DASHBOARD: string;

/** The text of the script, the style sheet and the icon, by file name. A name changes with its content. */
export const ASSETS: Record<string, string> = JSON.parse(DYMPLOY_DASHBOARD);

/**
 * The one page, as served at `path`, such as `/ui/jobs/1`. Its addresses are relative, so it also works behind
 * a proxy that serves the daemon under a folder.
 */
export function pageAt(path: string): string {
  const root = '../'.repeat(path.split('/').length - 2);
  const asset = (ending: string) =>
    `${root}ui/assets/${Object.keys(ASSETS).find((name) => name.endsWith(ending))}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>dymploy</title>
<link rel="icon" href="${asset('.svg')}">
<link rel="stylesheet" href="${asset('.css')}">
<script type="module" src="${asset('.js')}"></script>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;
}
