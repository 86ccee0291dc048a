import { type Kind, OUT, step } from './recipe.ts';

export const rust: Kind = {
  marker: 'Cargo.toml',
  matches: (project) => project.has('Cargo.toml'),
  recipe(project) {
    const toolchain = project.text('rust-toolchain.toml') || project.text('rust-toolchain');
    const version = /^(?:channel *= *["'])?(1\.\d+(?:\.\d+)?)/m.exec(toolchain)?.[1] ?? '1';
    const flags = `--workspace${project.has('Cargo.lock') ? ' --locked' : ''} --target-dir ~/target`;
    const hasProgram =
      project.text('Cargo.toml').includes('[[bin]]') ||
      project.find(/(^|\/)src\/(main\.rs$|bin\/)/).length > 0;
    const build = {
      ...step(
        'build',
        `cargo build --release ${flags} --message-format json-render-diagnostics > ~/built.json`,
        `mkdir -p ${OUT}`,
        String.raw`sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' ~/built.json | xargs -I {} cp {} ${OUT}/`,
      ),
      note: 'Copies the programs that this build names, and none that an earlier one left in the cache.',
    };
    return {
      title: 'Rust',
      image: `rust:${version}`,
      env: { CARGO_HOME: ['', "Empty, so that crates go to ~/.cargo and not to the image's own folder."] },
      caches: { cargo: '.cargo', target: 'target' },
      steps: [step('test', `cargo test ${flags}`), ...(hasProgram ? [build] : [])],
      artifact: hasProgram
        ? { note: "Every program. The target needs a glibc as new as the image's.", paths: [`${OUT}/*`] }
        : undefined,
    };
  },
};
