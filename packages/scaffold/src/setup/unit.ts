import { dirname, join } from 'node:path';
import { ENVIRONMENT_FILE } from '@dymploy/engine/server-tools';
import { fileText } from '../yaml-text.ts';

export const DEFAULT_DATA_DIR = '/var/lib/dymploy';

export interface Service {
  /** The words that run dymploy. */
  command: string[];
  configPath: string;
  dataDir: string;
  user: string;
  /** The group of the engine's socket. */
  engineGroup?: string;
}

export function unitText({ command, configPath, dataDir, user, engineGroup }: Service): string {
  const line = (verb: string) =>
    [...command, verb, '--config', configPath].map((text) => word(text).replaceAll('$', '$$$$')).join(' ');
  const usesTmp = [...command, configPath, dataDir].some((path) => /^(\/var)?\/tmp\//.test(path));
  return fileText(
    `[Unit]
Description=dymploy, a small CI/CD
Wants=network-online.target
# Stops before Docker does, so that jobs can remove their containers.
After=network-online.target docker.service

[Service]
Type=exec
ExecStart=${line('serve')}
# Unlike SIGHUP, this fails when the daemon refuses the configuration.
ExecReload=${line('reload')}
Restart=on-failure
RestartSec=5s
# For DOCKER_HOST and the like. \`dymploy doctor\` reads it too.
EnvironmentFile=-${join(dirname(configPath), ENVIRONMENT_FILE).replaceAll('%', '%%')}

User=${user}`,
    engineGroup && [
      "# Whoever can use the engine's socket can become root, whatever is forbidden below.",
      `SupplementaryGroups=${engineGroup}`,
    ],
    `RuntimeDirectory=dymploy
RuntimeDirectoryMode=0750
# The engine mounts folders from here into containers, so it must see the same path: no DynamicUser.`,
    dataDir === DEFAULT_DATA_DIR
      ? ['StateDirectory=dymploy', 'StateDirectoryMode=0750']
      : `ReadWritePaths=${word(dataDir)}`,
    `# Checked-out files keep their modes in the artifact, and a web server must be able to read them.
UMask=0022

# TERM goes to the daemon alone, which stops its jobs and lets them undo their work.
# Keep the wait longer than shutdown_timeout.
KillMode=mixed
TimeoutStopSec=150s
OOMPolicy=continue

NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ProtectHome=read-only`,
    usesTmp ? 'ReadWritePaths=/tmp' : 'PrivateTmp=yes',
    `PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
RestrictNamespaces=yes
RestrictRealtime=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service @pkey
SystemCallErrorNumber=EPERM
# No MemoryDenyWriteExecute: Node compiles code as it runs.
# No ProtectProc: it would hide what a step of the host runner leaves behind, such as an ssh-agent.

[Install]
WantedBy=multi-user.target`,
  );
}

function word(text: string): string {
  return (/^[\w./:=@+-]+$/.test(text) ? text : JSON.stringify(text)).replaceAll('%', '%%');
}
