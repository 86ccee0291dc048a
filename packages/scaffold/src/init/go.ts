import { type Kind, OUT, step } from './recipe.ts';

export const go: Kind = {
  marker: 'go.mod',
  matches: (project) => project.has('go.mod'),
  recipe(project) {
    const module = project.text('go.mod');
    const version = (/^toolchain go(1\.\d+)/m.exec(module) ?? /^go (1\.\d+)/m.exec(module))?.[1] ?? '1';
    const hasProgram = project.find(/(?<!_test)\.go$/).some((path) => {
      const source = project.text(path);
      return /^package main\b/m.test(source) && !/^\/\/go:build (ignore|tools)/m.test(source);
    });
    const needsC = /mattn\/go-sqlite3|confluent-kafka-go/.test(module);
    return {
      title: 'Go',
      image: `golang:${version}`,
      env: {
        GOPATH: ['', "Empty, so that modules go to ~/go and not to the image's own folder."],
        ...(!needsC && {
          CGO_ENABLED: ['0', 'The programs then run on any Linux. Remove it if you use C code.'],
        }),
      },
      caches: { 'go-modules': 'go', 'go-build': '.cache' },
      steps: [
        step('vet', 'go vet ./...'),
        step('test', 'go test ./...'),
        ...(hasProgram ? [step('build', `go build -trimpath -o ${OUT}/ ./...`)] : []),
      ],
      artifact: hasProgram ? { note: 'Every program of the module.', paths: [`${OUT}/*`] } : undefined,
    };
  },
};
