packages:
  - packages/*
  - apps/*

# What the root's tests and scripts import. npm reads the root's package.json, and refuses `workspace:` there.
packageExtensions:
  dymploy:
    dependencies:
      "@dymploy/client": workspace:*
      "@dymploy/config": workspace:*
      "@dymploy/core": workspace:*
      "@dymploy/manifest": workspace:*
      "@dymploy/runner-contract": workspace:*
      "@dymploy/testkit": workspace:*

pnpmfile: scripts/pnpm-hooks.cjs

onlyBuiltDependencies:
  - better-sqlite3
  - esbuild
  - ssh2

ignoredBuiltDependencies:
  - "@swc/core"
  - cpu-features
  - protobufjs

catalog:
  "@fastify/websocket": ^11.3.8
  "@oclif/core": ^4.0.0
  "@octokit/app": ^16.1.5
  "@octokit/webhooks-examples": ^7.6.1
  "@types/better-sqlite3": ^7.6.13
  "@types/dockerode": ^4.0.0
  "@types/ssh2": ^1.15.5
  "@types/tar-stream": ^3.1.4
  "@types/ws": ^8.18.1
  better-sqlite3: ^12.0.0
  dockerode: ^5.0.1
  esbuild: ^0.28.2
  fastify: ^5.12.10
  kysely: ^0.28.0
  ssh2: ^2.0.0
  tar-stream: ^3.3.0
  typebox: ^1.4.9
  undici: ^7.30.5
  ws: ^8.18.0
  yaml: ^2.9.1

disallowWorkspaceCycles: true
