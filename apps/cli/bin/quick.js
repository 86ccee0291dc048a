// The commands that scripts call in loops spend most of their time compiling. They have a second bundle,
// whose bytecode is kept beside it by the first run that may write there.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

/** None of these may import anything from outside the bundle but Node's own modules. */
const QUICK_COMMANDS = ['status', 'jobs', 'job', 'validate', 'version'];
const BUNDLE = join(__dirname, '..', 'dist', 'quick.cjs');

function isQuick([command, ...words]) {
  return QUICK_COMMANDS.includes(command) && !words.includes('--help') && !words.includes('-h');
}

function runQuick() {
  const source = `(function (require) {${fs.readFileSync(BUNDLE, 'utf8')}\n})`;
  // V8 itself would accept the bytecode of any source of the same length.
  const path = `${BUNDLE}.${process.version}-${process.arch}-${fs.statSync(BUNDLE).mtimeMs}.cache`;
  new Script(source, { filename: BUNDLE, cachedData: bytecode(source, path) }).runInThisContext()(require);
}

function bytecode(source, path) {
  try {
    if (!fs.existsSync(path)) saveBytecode(source, path);
    return fs.readFileSync(path);
  } catch {
    // A read-only installation only starts more slowly.
  }
}

function saveBytecode(source, path) {
  fs.accessSync(dirname(path), fs.constants.W_OK);
  const { setFlagsFromString } = require('node:v8');
  // Every function, and not only those that this run would call.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: BUNDLE });
  setFlagsFromString('--lazy');
  const temporary = `${path}.${process.pid}.cache`;
  try {
    fs.writeFileSync(temporary, script.createCachedData(), { mode: 0o644, flush: true });
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

module.exports = { QUICK_COMMANDS, isQuick, runQuick };
