import { existsSync, readdirSync } from 'node:fs';
import { dockerClient } from './docker-client.ts';
import { BUSYBOX, makeImage } from './docker-images.ts';
import { findProgram, fromDebian, type Requirement } from './requirement.ts';

const IMAGE = 'dymploy.test/postgres:1';
const VERSIONS = '/usr/lib/postgresql';

const PROGRAMS = fromDebian(['pg_createcluster', 'setpriv'], ['postgresql', 'util-linux']);
export const POSTGRES: Requirement = () => PROGRAMS() ?? BUSYBOX();

/** Starts as root, takes over its data folder and changes user, which is what a database's image needs to do. */
const entrypoint = (setpriv: string) => `#!/bin/sh -e
if [ "$(id -u)" = 0 ]; then
  mkdir -p "$PGDATA" /var/run/postgresql
  chown postgres:postgres "$PGDATA" /var/run/postgresql
  chmod 700 "$PGDATA"
  exec ${setpriv} --reuid postgres --regid postgres --clear-groups "$0" "$@"
fi
echo "\${POSTGRES_PASSWORD:?must be set}" >/tmp/password
initdb --no-sync --auth-host scram-sha-256 --username "\${POSTGRES_USER:-postgres}" --pwfile /tmp/password
database=\${POSTGRES_DB:-\${POSTGRES_USER:-postgres}}
[ "$database" = postgres ] || echo "create database \\"$database\\"" | postgres --single postgres
exec "$@"
`;

/**
 * Makes an image of Debian's PostgreSQL, with `psql` and `pg_isready`, and returns its name. It takes
 * `POSTGRES_PASSWORD`, `POSTGRES_USER` and `POSTGRES_DB`.
 */
export async function postgresImage(host?: string): Promise<string> {
  const version = readdirSync(VERSIONS).findLast((name) => existsSync(`${VERSIONS}/${name}/bin/postgres`));
  const home = `${VERSIONS}/${version}`;
  const setpriv = findProgram('setpriv') as string;
  await makeImage(await dockerClient(host), IMAGE, {
    programs: [
      setpriv,
      ...['postgres', 'initdb', 'psql', 'pg_isready'].map((name) => `${home}/bin/${name}`),
      ...['plpgsql', 'dict_snowball'].map((name) => `${home}/lib/${name}.so`),
    ],
    copies: [`/usr/share/postgresql/${version}`, '/usr/share/zoneinfo/UTC'],
    files: {
      'etc/passwd': 'root:x:0:0::/root:/bin/sh\npostgres:x:999:999::/var/lib/postgresql:/bin/sh\n',
      'etc/group': 'root:x:0:\npostgres:x:999:\n',
      entrypoint: entrypoint(setpriv),
    },
    changes: [
      `ENV PATH=${home}/bin:/usr/bin:/bin PGDATA=/var/lib/postgresql/data`,
      'VOLUME /var/lib/postgresql/data',
      'ENTRYPOINT ["/entrypoint"]',
      'CMD ["postgres"]',
    ],
  });
  return IMAGE;
}
