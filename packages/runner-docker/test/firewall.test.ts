// Every address here belongs to a test host inside the engine's own namespaces, which lead nowhere else.
import { randomUUID } from 'node:crypto';
import { METADATA_RANGES } from '@dymploy/core';
import { dockerClient, PRIVATE_ENGINE, startPrivateEngine, TEST_IMAGE } from '@dymploy/testkit/docker';
import { until } from '@dymploy/testkit/process';
import { REGISTRY, startRegistry } from '@dymploy/testkit/registry';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DOCKERFILE, fixture } from './fixture.ts';

const PLACES = {
  public: '198.51.100.2 80',
  private: '10.77.0.2 80',
  'link-local': '169.254.77.2 80',
  'name-server': '169.254.77.2 53',
  machine: '198.51.100.1 80',
  published: '198.51.100.1 8080',
};
const EVERYWHERE = Object.keys(PLACES).sort();
const OWN = EVERYWHERE.filter((place) => place !== 'link-local');
const UNFENCED = [{ network: 'none' }, { allowedAddresses: ['0.0.0.0/0'] }];

const TEST_HOSTS = `
ip netns add outside
ip link add uplink type veth peer name eth0 netns outside
for net in 198.51.100 10.77.0 169.254.77; do
  ip addr add $net.1/24 dev uplink
  ip -n outside addr add $net.2/24 dev eth0
done
ip link set uplink up
ip -n outside link set eth0 up
exec </dev/null >/dev/null 2>&1
for port in 80 53; do ip netns exec outside busybox httpd -p $port -h /run; done
busybox httpd -p 80 -h /run`;

/** Prints the places that answer, on one line. */
const REACHED = `echo reached $({ ${Object.entries(PLACES)
  .map(([name, address]) => `nc -w 3 ${address} </dev/null 2>/dev/null && echo ${name} &`)
  .join(' ')} wait; } | sort)`;
const reached = ({ stdout }) => stdout.map((line) => line.split(' ').slice(1));

suiteNeeding([PRIVATE_ENGINE, REGISTRY], 'the firewall', () => {
  let engine;
  let from;
  beforeAll(async () => {
    engine = await startPrivateEngine();
    await engine.run(TEST_HOSTS);
    from = await (await startRegistry({ login: false, host: engine.host })).push('public:1');
    const neighbour = await (await dockerClient(engine.host)).createContainer({
      Image: TEST_IMAGE,
      Cmd: ['httpd', '-f'],
      ExposedPorts: { '80/tcp': {} },
      HostConfig: { Init: true, PortBindings: { '80/tcp': [{ HostPort: '8080' }] } },
    });
    await neighbour.start();
  });
  afterAll(() => engine?.stop());

  const onEngine = () => fixture({ env: { DOCKER_HOST: engine.host } });
  const fork = () => ({ untrusted: true, image: { from } });
  async function breakProgram(name) {
    await engine.run(`mount -t tmpfs tmpfs /usr/local/sbin; cp /bin/false /usr/local/sbin/${name}`);
    onTestFinished(() => engine.run('umount --lazy /usr/local/sbin'));
  }

  test('is set once for jobs that start together', async () => {
    const { build, docker, backend } = await onEngine();
    await backend.reap();
    const since = Date.now() / 1000;
    await Promise.all([1, 2, 3, 4].map(() => build(['true'])));
    const filters = { event: ['create', 'import'] };
    const stream = await docker.getEvents({ since, until: Date.now() / 1000, filters });
    const events = (await stream.toArray()).join('');
    expect(events.match(/-firewall"|"Action":"import"/g)).toEqual(['"Action":"import"', '-firewall"']);
  });

  test("keeps a repository's own build from the metadata ranges alone, unless it is allowed there", async () => {
    const { build } = await onEngine();
    expect(reached(await build([REACHED]))).toEqual([OWN]);
    const rules = await engine.run('iptables -t mangle -S');
    for (const range of METADATA_RANGES) expect(rules).toContain(`-d ${range} -j DROP`);
    expect(reached(await build([REACHED], { allowedAddresses: ['169.254.77.2'] }))).toEqual([EVERYWHERE]);
  });

  test('lets a fork reach public and allowed addresses alone, also after the rules were flushed', async () => {
    const { build } = await onEngine();
    expect(reached(await build([REACHED], fork()))).toEqual([['name-server', 'public']]);
    await engine.run('iptables -t mangle -F; iptables -t mangle -X');
    expect(reached(await build(['true', REACHED], fork()))).toEqual([['name-server', 'public']]);
    expect(reached(await build([REACHED], { ...fork(), allowedAddresses: ['10.77.0.0/24'] }))).toEqual([
      ['name-server', 'private', 'public'],
    ]);
    expect(await engine.run('ip6tables -t mangle -S')).toMatch(/-i br-dym\w+\+ -j DROP/);
  });

  test("covers a Dockerfile's RUN under either builder, and no other container", async () => {
    const { build, write, docker } = await onEngine();
    async function reachedBy(opening, overrides) {
      await write('Dockerfile', `${opening}\nRUN sleep 1; ${REACHED} # ${randomUUID()}`);
      return reached(await build([], { ...overrides, ...DOCKERFILE }));
    }
    expect(await reachedBy(`FROM ${from}`)).toEqual([OWN]);
    expect(await reachedBy(`FROM ${from}`, fork())).toEqual([['name-server', 'public']]);
    expect(await reachedBy(`FROM --platform=linux ${from}`)).toEqual([OWN]);
    expect(await engine.run('iptables -t mangle -S OUTPUT')).not.toContain('-A');
    const other = await docker.createContainer({ Image: TEST_IMAGE, Cmd: ['sh', '-c', REACHED], Tty: true });
    await other.start();
    await other.wait();
    expect(String(await other.logs({ stdout: true }))).toContain('link-local');
  });

  test('that cannot be set refuses every build that has addresses to close, until it is mended', async () => {
    const { build } = await onEngine();
    await breakProgram('iptables-restore');
    await expect(build(['true'], fork())).rejects.toThrow(/fork's pull request is not built.*iptables/);
    await expect(build(['true'])).rejects.toThrow(/metadata service.*iptables.*allowed_addresses/);
    for (const overrides of UNFENCED) expect((await build(['true'], overrides)).code).toBe(0);
    await engine.run('rm /usr/local/sbin/iptables-restore');
    expect((await build(['true'])).code).toBe(0);
  });

  test.for([
    ['iptables-restore', /metadata service.*firewall of the engine's machine/],
    ['nsenter', /metadata service.*their firewall cannot be set.*nsenter/],
  ])('stops a BuildKit build that has addresses to close, if %s fails', async ([program, refusal]) => {
    const { build, write } = await onEngine();
    await breakProgram(program);
    async function buildWith(overrides) {
      await write('Dockerfile', `FROM --platform=linux ${TEST_IMAGE}\nRUN sleep 3 # ${randomUUID()}`);
      return build([], { ...overrides, ...DOCKERFILE });
    }
    await expect(buildWith({})).rejects.toThrow(refusal);
    for (const overrides of UNFENCED)
      expect((await buildWith(overrides)).system.join()).not.toContain('firewall');
  });

  test('stops a BuildKit build whose watcher cannot start its work, or is killed', async () => {
    const { build, write, docker } = await onEngine();
    await write('Dockerfile', `FROM --platform=linux ${TEST_IMAGE}\nRUN sleep 600`);
    const system = [];
    const failure = build([], DOCKERFILE, { system }).catch(String);
    await until('the instruction', () => system.some((line) => line.includes('RUN sleep')));
    const [watcher] = await docker.listContainers({ filters: { name: ['-limits$'] } });
    await docker.getContainer(watcher.Id).kill();
    expect(await failure).toMatch(/-limits was cut off/);

    const executor = `${(await docker.info()).DockerRootDir}/buildkit/executor`;
    await engine.run(`mv ${executor} ${executor}.away`);
    onTestFinished(() => engine.run(`mv -T ${executor}.away ${executor}`));
    await expect(build([], DOCKERFILE)).rejects.toThrow(/metadata service.*there is no folder/);
  });

  test('and the bridge are there again when the networks are pruned while an image is built', async () => {
    const { build, write, docker } = await onEngine();
    await write('Dockerfile', `FROM --platform=linux ${TEST_IMAGE}\nRUN sleep 3 # ${randomUUID()}`);
    const system = [];
    const building = build([REACHED], DOCKERFILE, { system });
    await until('the instruction', () => system.some((line) => line.includes('RUN sleep')));
    await docker.pruneNetworks();
    expect(reached(await building)).toEqual([OWN]);
  });
});
