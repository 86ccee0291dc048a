import { counted } from '@dymploy/core';
import type { BackupHeader } from '@dymploy/engine/backup';

export function contentsOf({ jobs, artifacts }: BackupHeader): string {
  return `${counted(jobs, 'job')}, ${counted(artifacts, 'artifact')}`;
}

export function listed(heading: string, items: string[]): string[] {
  return items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
}
