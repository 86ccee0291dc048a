/** Set by the bundler. */
declare const DYMPLOY_VERSION: string | undefined;

export const VERSION = typeof DYMPLOY_VERSION === 'string' ? DYMPLOY_VERSION : 'dev';
