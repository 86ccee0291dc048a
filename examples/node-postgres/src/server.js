import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import pg from 'pg';
import { recordVisit } from './visits.js';

const revision = readFileSync(new URL('../REVISION', import.meta.url), 'utf8').trim();
const db = new pg.Pool().on('error', console.error);

createServer(async (_, response) => {
  try {
    const visits = await recordVisit(db);
    response.setHeader('content-type', 'application/json').end(`${JSON.stringify({ revision, visits })}\n`);
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(4000);
