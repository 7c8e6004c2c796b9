// Fits the weights that tell English from other languages: npm run fit:language -- [--data DIR] [--without es,fi]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { encoderLines, type Line, moreLines, oddEnglish, wordLists } from './lines.js';
import { train } from './train.js';

const { values } = parseArgs({
  options: {
    data: { type: 'string', default: 'scripts/encoder/data' },
    without: { type: 'string', default: '' },
    out: { type: 'string', default: 'src/search/language/weights.json' },
  },
});

const leftOut = values.without.split(',');
const isKept = ({ lang }: Line) => !leftOut.includes(lang);
const weights = train(
  encoderLines(values.data).filter(isKept),
  [...oddEnglish('fitted'), ...moreLines()].filter(isKept),
  wordLists().filter(isKept),
);
writeFileSync(values.out, `${JSON.stringify(weights)}\n`);
