import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Line {
  lang: string;
  text: string;
}

type ByLanguage = Record<string, string[]>;

const rowsOf = (file: string | URL) => readFileSync(file, 'utf8').split('\n').filter(Boolean);
const beside = (name: string) => new URL(name, import.meta.url);
const flatten = (texts: ByLanguage): Line[] =>
  Object.entries(texts).flatMap(([lang, list]) => list.map((text) => ({ lang, text })));

export const jsonLines = <T>(file: string): T[] => rowsOf(file).map((row) => JSON.parse(row));

/** English that looks foreign. Every second line is kept out of the fit, to measure on. */
export const oddEnglish = (part: 'fitted' | 'unseen'): Line[] =>
  rowsOf(beside('english-odd.txt'))
    .filter((_, at) => at % 2 === (part === 'fitted' ? 0 : 1))
    .map((text) => ({ lang: 'en', text }));

/** A row is a language's code, then texts between bars. */
const tableOf = (name: string): Line[] =>
  rowsOf(beside(name)).flatMap((row) => {
    const [lang, ...texts] = row.split(' | ');
    return texts.map((text) => ({ lang, text }));
  });

/** Short requests, in many languages that the encoders' data lacks, and more odd English. */
export const moreLines = (): Line[] => tableOf('more-lines.txt');

/** Everyday words that a few hundred requests may happen to lack. */
export const wordLists = (): Line[] =>
  tableOf('common-words.txt').flatMap(({ lang, text }) =>
    text.split(' ').map((word) => ({ lang, text: word })),
  );

/** The requests and small talk that the encoders are trained on, and the skills' descriptions. */
export function encoderLines(folder: string): Line[] {
  const skills = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .flatMap((name) => jsonLines<{ description: string; requests: ByLanguage }>(join(folder, name)));
  const requests = skills.flatMap(({ requests }) => flatten(requests));
  // Descriptions have no language code, and some are not in English: these surely are.
  const descriptions = skills
    .map(({ description: text }) => ({ lang: 'en', text }))
    .filter(({ text }) => /^[ -~]+$/.test(text) && / (?:the|an|of|to|for|and|with|by|from) /.test(text));
  return [
    ...requests,
    ...flatten(JSON.parse(readFileSync(join(folder, 'small-talk.json'), 'utf8'))),
    ...descriptions,
  ];
}
