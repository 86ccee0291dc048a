import { DEFAULT_CONFIG_PATH, findControlSocket } from '@dymploy/config';

export function configPathOf(flag: string | undefined): string {
  return flag || DEFAULT_CONFIG_PATH;
}

export async function socketIn(flag: string | undefined, lenient: boolean): Promise<string> {
  return findControlSocket(configPathOf(flag), { lenient });
}
