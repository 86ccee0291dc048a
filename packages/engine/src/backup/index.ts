export { type BackupHeader, checkBackup } from './format.ts';
export { backUpStopped, importStopped } from './offline.ts';
export { restoreBackup } from './restore.ts';
export { type RunNumber, readRunNumbers } from './run-numbers.ts';
