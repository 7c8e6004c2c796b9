// Reports both kinds of error on requests that were not fitted on: tsx scripts/language/measure.ts FILE...
// A file has a `query`, with a `lang` unless it is English, or else `messages`, on each line.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Detector } from '../../src/search/language/detector.js';
import { withoutAccents } from '../../src/search/language/words.js';
import { jsonLines, type Line, oddEnglish } from './lines.js';

interface Row {
  query?: string;
  lang?: string;
  messages?: { role: string; content: string }[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { weights: { type: 'string', default: 'src/search/language/weights.json' } },
});
const detector = new Detector(JSON.parse(readFileSync(values.weights, 'utf8')));

const linesOf = (file: string): Line[] =>
  jsonLines<Row>(file).flatMap(({ query, lang = 'en', messages = [] }) =>
    query
      ? { lang, text: query }
      : messages.filter(({ role }) => role === 'user').map(({ content }) => ({ lang, text: content })),
  );
const firstThree = (text: string) => text.split(/\s+/, 3).join(' ');

function errors(lines: readonly Line[]) {
  const wrong = (change: (text: string) => string) =>
    lines.filter(({ lang, text }) => detector.isEnglish(change(text)) !== (lang === 'en')).length;
  return {
    lines: lines.length,
    wrong: wrong((text) => text),
    'no accents': wrong(withoutAccents),
    'three words': wrong(firstThree),
    both: wrong((text) => withoutAccents(firstThree(text))),
  };
}

const sets = positionals.map((file) => ({ file, lines: linesOf(file) }));
const inLanguage = (lines: readonly Line[], code: string) => lines.filter(({ lang }) => lang === code);
const all = sets.flatMap(({ lines }) => lines);
const languages = [...new Set(all.map(({ lang }) => lang))];
console.table({
  'odd English, unseen half': errors(oddEnglish('unseen')),
  ...Object.fromEntries(sets.map(({ file, lines }) => [file, errors(inLanguage(lines, 'en'))])),
  ...Object.fromEntries(languages.map((code) => [code, errors(inLanguage(all, code))])),
});
