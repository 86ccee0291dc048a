#!/usr/bin/env node
// CommonJS, because starting Node's loader of ES modules takes a good part of a quick command's time.
const { isQuick, runQuick } = require('./quick.js');

if (isQuick(process.argv.slice(2))) runQuick();
else {
  // Archives are compressed on the thread pool, which has four threads unless it is told before its first use.
  process.env.UV_THREADPOOL_SIZE ??= String(Math.max(4, require('node:os').availableParallelism() + 2));
  import('../dist/main.js');
}
