import pg from 'pg';
import { createTables } from './visits.js';

const db = new pg.Pool();
await createTables(db);
await db.end();
