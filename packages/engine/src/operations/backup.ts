import type { Readable } from 'node:stream';
import type { Caller } from '../audit.ts';
import { filesBeside } from '../backup/beside.ts';
import { type RunNumber, raiseRunNumber } from '../backup/run-numbers.ts';
import { takeSnapshot } from '../backup/snapshot.ts';
import { writeBackup } from '../backup/write.ts';
import type { Parts } from '../parts.ts';
import { audited } from './support.ts';

export function backupOperations(parts: Parts) {
  const { store, workshop, pinned } = parts;

  async function backup(configPath: string): Promise<Readable> {
    const snapshot = await takeSnapshot(store, workshop.layout);
    const beside = filesBeside(workshop.wiring().config, configPath);
    const { artifacts } = snapshot;
    pinned.add(artifacts);
    return writeBackup(snapshot, workshop.layout, beside).once('close', () => pinned.delete(artifacts));
  }

  return {
    backup: (configPath: string, caller: Caller) =>
      audited(parts, { caller, action: 'backup', fields: {} }, () => backup(configPath)),

    raiseRunNumber: (wanted: RunNumber, caller: Caller) =>
      audited(parts, { caller, action: 'run number import', fields: { ...wanted } }, () =>
        raiseRunNumber(store, wanted),
      ),
  };
}
