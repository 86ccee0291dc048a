import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

const TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** The dashboard's page and assets. They hold no data, so anyone may have them. They are loaded when first asked for. */
export function pageRoutes(server: FastifyInstance): void {
  const compressed = new Map<string, Promise<Buffer>>();

  async function page({ url }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { pageAt } = await import('@dymploy/dashboard');
    const html = pageAt(url.split('?', 1)[0] as string);
    return reply
      .headers(HEADERS)
      .header('Cache-Control', 'no-cache')
      .type('text/html; charset=utf-8')
      .send(html);
  }

  server.get('/ui', page);
  server.get('/ui/*', page);
  server.get<{ Params: { name: string } }>(
    '/ui/assets/:name',
    async ({ params: { name }, headers }, reply) => {
      const { ASSETS } = await import('@dymploy/dashboard');
      if (!Object.hasOwn(ASSETS, name)) return reply.callNotFound();
      const text = ASSETS[name] as string;
      reply
        .headers({
          ...HEADERS,
          'Cache-Control': 'public, max-age=31536000, immutable',
          Vary: 'Accept-Encoding',
        })
        .type(`${TYPES[extname(name)]}; charset=utf-8`);
      if (!/\bgzip\b(?!;q=0(?!\.\d*[1-9]))/.test(headers['accept-encoding'] ?? '')) return reply.send(text);
      if (!compressed.has(name)) compressed.set(name, promisify(gzip)(text));
      return reply.header('Content-Encoding', 'gzip').send(await compressed.get(name));
    },
  );
}
