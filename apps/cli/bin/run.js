#!/usr/bin/env node
// CommonJS, because starting Node's loader of ES modules takes a good part of a quick command's time.
const { isQuick, runQuick } = require('./quick.js');

if (isQuick(process.argv.slice(2))) runQuick();
else import('../dist/main.js');
