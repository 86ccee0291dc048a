import { chmodSync, createWriteStream, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { dockerClient } from './docker-client.ts';
import { makeImage, TEST_IMAGE } from './docker-images.ts';
import { startNode } from './kubernetes-node.ts';
import { enforcePolicies } from './kubernetes-policies.ts';
import { kubeconfigOf, PAUSE_IMAGE } from './kubernetes-settings.ts';
import { until } from './process.ts';
import { secretFile } from './scratch.ts';

export { KUBERNETES } from './kubernetes-node.ts';

/** Busybox with `/flavour`, and an account of its own. The node and the Docker engine both have it. */
export const OTHER_IMAGE = 'dymploy.test/other:1';
export const STORAGE_CLASS = 'tests';

const EXAMPLE = ['cluster.yaml', 'token.yaml'].map(
  (name) => new URL(`../../../examples/kubernetes/${name}`, import.meta.url),
);

/** A real node that has `TEST_IMAGE` and `OTHER_IMAGE`. It needs `KUBERNETES`, and `DOCKER` for the images. */
export async function startCluster() {
  const node = await startNode(saveImages);
  const apply = (...objects: object[]) =>
    node.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));

  /** A namespace as `examples/kubernetes` makes it. `params` use it with the example's role and no more. */
  async function namespace(name: string, { level = 'restricted', enforced = false } = {}) {
    const example = EXAMPLE.map((file) => readFileSync(file, 'utf8')).join('---\n');
    await node.kubectl(
      ['apply', '-f', '-'],
      example.replaceAll('dymploy-builds', name).replace('enforce: restricted', `enforce: ${level}`),
    );
    const kubectl = (...args: string[]) => node.kubectl(['-n', name, ...args]);
    const encoded = await until('a token', () =>
      kubectl('get', 'secret/dymploy-token', '-o=jsonpath={.data.token}'),
    );
    await until('the default account', () => kubectl('get', 'serviceaccount/default'));
    if (enforced) await enforcePolicies(node, name);
    const kubeconfigFor = (port: number) =>
      secretFile(kubeconfigOf(`https://127.0.0.1:${port}`, node.certificate, atob(encoded)));
    return {
      params: {
        kubeconfig: kubeconfigFor(node.port),
        namespace: name,
        helper_image: TEST_IMAGE,
        refresh_images: false,
      },
      kubeconfigFor,
      kubectl,
      list: async (kind: string, label: string) =>
        JSON.parse(await kubectl('get', kind, '-l', label, '-o=json')).items,
    };
  }

  return {
    ...node,
    apply,
    namespace,
    /** Volumes of `STORAGE_CLASS`, each good for one claim. */
    addVolumes: (count: number) =>
      apply(...Array.from({ length: count }, (_, index) => volume(node.folder, index))),
  };
}

function volume(folder: string, index: number): object {
  const path = join(folder, 'volumes', String(index));
  mkdirSync(path, { recursive: true });
  chmodSync(path, 0o777);
  const spec = {
    storageClassName: STORAGE_CLASS,
    capacity: { storage: '10Gi' },
    accessModes: ['ReadWriteOnce'],
    hostPath: { path },
  };
  return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: `volume-${index}` }, spec };
}

async function saveImages(path: string): Promise<void> {
  const docker = await dockerClient();
  await makeImage(docker, PAUSE_IMAGE, { changes: ['ENTRYPOINT ["/bin/sleep","2147483647"]'] });
  await makeImage(docker, OTHER_IMAGE, {
    files: { flavour: 'other\n', 'etc/passwd': 'app:x:7:7::/:/bin/sh' },
  });
  const archive = await new Promise<NodeJS.ReadableStream>((resolve, reject) => {
    const names = [PAUSE_IMAGE, TEST_IMAGE, OTHER_IMAGE];
    const request = {
      method: 'GET',
      path: '/images/get?',
      options: { names },
      isStream: true,
      statusCodes: { 200: true },
    };
    docker.modem.dial(request, (error, stream) =>
      error ? reject(error) : resolve(stream as NodeJS.ReadableStream),
    );
  });
  await pipeline(archive, createWriteStream(path));
}
