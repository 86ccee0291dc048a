export async function loadSsh2(): Promise<typeof import('ssh2')> {
  return (await import('ssh2')).default;
}
