type LogMethod = (fields: Record<string, unknown>, message: string) => void;

/** The daemon's own log, as opposed to a job's. The slice of pino that the libraries use. */
export interface Logger {
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

export const silentLogger: Logger = { info() {}, warn() {}, error() {} };
