import { userInfo } from 'node:os';

/** Who the audit log names. */
export function userName(): string {
  try {
    return process.env.SUDO_USER || userInfo().username;
  } catch {
    // A container's user may have no passwd entry.
    return `uid ${process.getuid?.()}`;
  }
}
