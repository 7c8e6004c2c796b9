import { MASK } from './secret-names.js';

const CUT = '…';
/** A shorter start of a secret gives little away. */
const MIN_START = 8;

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
const inAscii = (text: string) =>
  text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** As it is, in a URL, and in JSON that lies up to three deep in other JSON. */
function spellingsOf(secret: string): string[] {
  const once = [escaped(secret), inAscii(escaped(secret)), escaped(secret).replaceAll('/', '\\/')];
  const twice = once.map(escaped);
  const inUrl = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, inUrl, ...once, ...twice, ...twice.map(escaped)];
}

/** Values that are masked wherever they appear. */
export class KnownSecrets {
  #spellings: string[] = [];

  constructor(private readonly minLength: number) {}

  add(secrets: readonly string[]): void {
    const added = secrets.filter(({ length }) => length >= this.minLength).flatMap(spellingsOf);
    this.#spellings = [...new Set([...this.#spellings, ...added])];
  }

  mask(text: string): string {
    if (text.length < this.minLength) return text;
    // All are found before any is masked, because one may hold or overlap another.
    const found: [start: number, end: number][] = [];
    const cut = text.indexOf(CUT);
    for (const spelling of this.#spellings) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + spelling.length))
        found.push([at, at + spelling.length]);
      // A message that quotes a long value keeps only its start.
      const start = cut < 0 ? -1 : text.lastIndexOf(spelling.slice(0, MIN_START), cut - MIN_START);
      if (start >= 0 && start < cut && spelling.startsWith(text.slice(start, cut))) found.push([start, cut]);
    }
    let [masked, copied] = ['', 0];
    for (const [start, end] of found.sort(([a], [b]) => a - b)) {
      if (start >= copied) masked += text.slice(copied, start) + MASK;
      copied = Math.max(copied, end);
    }
    return masked + text.slice(copied);
  }
}
