import { readFileSync } from 'node:fs';
import { BlockList } from 'node:net';
import { METADATA_RANGES, PRIVATE_RANGES } from '@dymploy/core';
import { loadAllYaml } from '@kubernetes/client-node';
import { expect, test } from 'vitest';

const example = loadAllYaml(
  readFileSync(new URL('../../../examples/kubernetes/cluster.yaml', import.meta.url), 'utf8'),
);
/** No packet to these leaves a pod. */
const POD_ITSELF = ['0.0.0.0/8', '127.0.0.0/8'];

test.each([
  ['default', METADATA_RANGES],
  ['public', [...METADATA_RANGES, ...PRIVATE_RANGES]],
])("the example's policy for the %s network closes what Docker's firewall does", (network, ranges) => {
  const { spec } = example.find(({ metadata }) => metadata.name === `dymploy-network-${network}`);
  const closed = new BlockList();
  for (const range of spec.egress.flatMap(({ to = [] }) =>
    to.flatMap((peer) => peer.ipBlock?.except ?? []),
  )) {
    const [address, prefix] = range.split('/');
    closed.addSubnet(address, Number(prefix));
  }
  const routed = ranges.filter((range) => !range.includes(':') && !POD_ITSELF.includes(range));
  expect(routed.filter((range) => !closed.check(range.split('/')[0]))).toEqual([]);
});
