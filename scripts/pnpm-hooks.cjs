/** A packed library has no source files, and needs none of what builds and tests it. */
function beforePacking({ devDependencies, scripts, ...manifest }) {
  return JSON.parse(JSON.stringify(manifest, (key, value) => (key === 'dymploy-source' ? undefined : value)));
}

module.exports = { hooks: { beforePacking } };
