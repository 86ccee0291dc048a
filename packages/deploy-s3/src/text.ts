/** RFC 3986: all but letters, digits and `-._~`. */
export function encodeStrictly(text: string): string {
  const percent = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/[!'()*]/g, percent);
}

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&' };

/** The text of the first element of this name, or nothing. S3's answers are flat and have no CDATA. */
export function element(xml: string, name: string): string {
  const start = xml.indexOf(`<${name}>`);
  const end = xml.indexOf(`</${name}>`, start);
  if (start < 0 || end < 0) return '';
  return xml.slice(start + name.length + 2, end).replace(/&(#?)(\w+);/g, (entity, numeric, code) => {
    return numeric ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[code] ?? entity);
  });
}
