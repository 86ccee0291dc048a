import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

export interface Certificate {
  /** What a client must trust. */
  caFile: string;
  keyFile: string;
  /** For `https.createServer`. */
  key: string;
  cert: string;
}

/** A new self-signed certificate for 127.0.0.1 and localhost. Needs openssl. */
export function createCertificate(): Certificate {
  const folder = scratchFolder('tls');
  const [caFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost
    -addext subjectAltName=IP:127.0.0.1,DNS:localhost`;
  execFileSync('openssl', [...options.split(/\s+/), '-keyout', keyFile, '-out', caFile], { stdio: 'pipe' });
  return { caFile, keyFile, key: readFileSync(keyFile, 'utf8'), cert: readFileSync(caFile, 'utf8') };
}
