import type { Output } from '@dymploy/runner-contract';

/** A target that runs commands. It needs a POSIX shell and the usual tools, GNU or busybox. */
export interface Machine {
  kind: 'machine';
  /** Absolute, or relative to the login directory. */
  uploadDir: string;
  /**
   * Logs in, or rejects within a stated time. `owner` (letters, digits, `.`, `_` and `-`) names the repository
   * and target, and marks the commands of this connection for `endLeftovers`.
   */
  connect(owner: string, signal: AbortSignal): Promise<Connection>;
}

/** Calls may overlap. Each rejects, never hangs, when the connection breaks or goes silent. */
export interface Connection {
  /** The absolute login directory. */
  home: string;
  /**
   * Runs the script under `sh -ec` in the login directory, with empty input, and resolves to its exit code
   * when that shell ends; a background child lives on. When `signal` fires, the script's process group gets
   * TERM, then KILL, and the call rejects with the signal's reason once it is gone.
   */
  run(command: RemoteCommand): Promise<number>;
  /** Private to the user, its folders made, checked there by SHA-256; whole at `path`, or not there at all. */
  upload(upload: Upload): Promise<void>;
  /** Ends the commands of the same owner that a crash or a cut connection left running; resolves to how many. */
  endLeftovers(signal: AbortSignal): Promise<number>;
  /** Safe to call twice. */
  close(): void;
}

export interface RemoteCommand {
  script: string;
  env?: Record<string, string>;
  /** The transport ends both. */
  stdout: Output;
  stderr: Output;
  signal: AbortSignal;
}

export interface Upload {
  content: { file: string } | { bytes: Uint8Array };
  sha256: string;
  /** Absolute. While it is written its name is `<path>.part`. */
  path: string;
  onProgress?(bytes: number): void;
  signal: AbortSignal;
}
