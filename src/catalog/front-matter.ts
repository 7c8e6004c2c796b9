import { yaml } from '../common/data-file.js';

const FRONT_MATTER = /^\s*---+[ \t]*\n(?:(.*?)\n)??(?:---+|\.\.\.)[ \t]*(?:\n|$)/s;
const KEY = String.raw`["']?([\w-]+)["']?[ \t]*[:：](?!//)`;
/** Quoted text may run on over lines that look like keys. */
const QUOTED = String.raw`[ \t]*(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=[ \t]*$)`;
const FIELD = new RegExp(`^${KEY}((?:${QUOTED})?.*?)(?=^${KEY}|(?![^]))`, 'gms');

/** Real files are often not valid YAML, or not the YAML that was meant, so only quotes and blocks are read as such. */
function textOf(written: string): string {
  const value = written.replace(/\n#.*/g, '').trim();
  if (/^(["'[]|[|>][+\d-]*\s)/.test(value)) {
    const document = yaml().parseDocument(`value: ${value}`, { schema: 'failsafe', logLevel: 'silent' });
    const node = document.get('value', true);
    const items = yaml().isSeq(node) ? node.items : [node];
    const isCut = /^\[/.test(value) && !value.endsWith(']');
    if (document.errors.length === 0 && !isCut && items.every(yaml().isScalar))
      return items
        .map((item) => item.value)
        .join(' ')
        .trim();
  }
  return (value.startsWith('- ') ? value.replace(/^\s*- /gm, ' ') : value)
    .replace(/^[|>][+-]?(\s|$)|^(null|~)$/, '')
    .replace(/^"([^"]*)"$|^'(.*)'$/s, '$1$2')
    .replace(/\s+/g, ' ')
    .trim();
}

export interface Markdown {
  /** By key, in lower case and without `-` or `_`. */
  fields: Map<string, string>;
  frontMatter: string;
  body: string;
}

export function readMarkdown(source: string): Markdown {
  const text = source.replace(/\r\n?/g, '\n');
  const [head = '', written = ''] = text.match(FRONT_MATTER) ?? [];
  const [, indent = ''] = written.match(/^([ \t]*)[^\s#]/m) ?? [];
  const frontMatter = written.replace(new RegExp(`^${indent}`, 'gm'), '');
  const fields = [...frontMatter.matchAll(FIELD)].map(([, key, value]): [string, string] => {
    const name = key.toLowerCase().replace(/[-_]/g, '');
    // A name is one word, so what follows it there is a comment.
    return [name, textOf(name === 'name' ? value.replace(/^([^"']*?)\s#.*/, '$1') : value)];
  });
  return { fields: new Map(fields), frontMatter, body: text.slice(head.length).trim() };
}
