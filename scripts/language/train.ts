import { type Network, vocabularyOf, vote, type Weights } from '../../src/search/language/detector.js';
import { evidenceOf } from '../../src/search/language/evidence.js';
import { wordsOf } from '../../src/search/language/words.js';
import { pick, type Random, seeded } from '../bench/random.js';
import type { Line } from './lines.js';
import { variant } from './variants.js';
import { commonWords, fitVocabulary } from './vocabulary.js';

interface Example {
  rows: number[][];
  isForeign: boolean;
}

const FOLDS = 4;
const EXAMPLES_PER_FOLD = 24_000;
const UNITS = 10;
/** Each network errs in its own way, and their mean errs less. */
const NETWORKS = 3;
const STEPS = 500_000;

const sigmoid = (odds: number) => 1 / (1 + Math.exp(-odds));

function fitNetwork(examples: readonly Example[], random: Random): Network {
  const draw = (length: number) => Array.from({ length }, () => (random() - 0.5) * 0.6);
  const hidden = Array.from({ length: UNITS }, () => draw(examples[0].rows[0].length));
  const output = draw(UNITS);
  for (let step = 0; step < STEPS; step++) {
    const { rows, isForeign } = pick(examples, random);
    const activity: number[] = [];
    const error = Number(isForeign) - sigmoid(vote({ hidden, output }, rows, activity));
    if (Math.abs(error) < 0.001) continue;
    const change = 0.01 * (1 - step / STEPS) * error;
    for (let at = 0; at < activity.length; at++) {
      if (activity[at] <= 0) continue;
      const unit = at % UNITS;
      const row = rows[Math.floor(at / UNITS)];
      for (let input = 0; input < row.length; input++)
        hidden[unit][input] += change * output[unit] * row[input];
      output[unit] += change * activity[at];
    }
  }
  return { hidden, output };
}

function meanOf(networks: readonly Network[]): Network {
  const rounded = (weight: number) => Number(weight.toFixed(3));
  return {
    hidden: networks.flatMap(({ hidden }) => hidden.map((weights) => weights.map(rounded))),
    output: networks.flatMap(({ output }) => output.map((weight) => rounded(weight / networks.length))),
  };
}

/**
 * The network learns from lines that its vocabulary has not seen, some in languages that it has not seen,
 * as it will in use. The `scarce` lines are few and telling, so they are drawn more often.
 * The words of `lists` only go into the vocabulary.
 */
export function train(plentiful: readonly Line[], scarce: readonly Line[], lists: readonly Line[]): Weights {
  const random = seeded(1);
  const lines = [...plentiful, ...scarce].map((line, at) => ({
    ...line,
    words: commonWords(line.text),
    isScarce: at >= plentiful.length,
    // Neighbouring lines are about one skill and share its words, so they stay together.
    fold: (at < plentiful.length ? at >> 6 : at) % FOLDS,
  }));
  // Each counts twice, as a word that was met once may be a stray.
  const listed = [...lists, ...lists].map((line) => ({ ...line, words: commonWords(line.text) }));
  const languages = [...new Set(lines.map(({ lang }) => lang))].filter((lang) => lang !== 'en');
  const examples: Example[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const unknown = new Set(languages.filter((_, at) => at % FOLDS === fold));
    const isHeld = (line: (typeof lines)[number]) => line.fold === fold || unknown.has(line.lang);
    const known = [
      ...lines.filter((line) => !isHeld(line)),
      ...listed.filter(({ lang }) => !unknown.has(lang)),
    ];
    const vocabulary = vocabularyOf(fitVocabulary(known, random));
    const held = lines.filter(isHeld);
    const english = held.filter(({ lang }) => lang === 'en');
    const odd = english.filter(({ isScarce }) => isScarce);
    const foreign = languages
      .map((language) => held.filter(({ lang }) => lang === language))
      .flatMap((own) => Array.from({ length: 40 * Math.sqrt(own.length) }, () => pick(own, random)));
    for (let drawn = 0; drawn < EXAMPLES_PER_FOLD; drawn++) {
      const source = pick([english, english, english, english, odd, foreign, foreign, foreign], random);
      const line = pick(source, random);
      const asWritten = pick([line.text, line.text, line.text.toLowerCase()], random);
      const words = wordsOf(source === odd ? asWritten : variant(line, foreign, random));
      if (words.length > 1)
        examples.push({ rows: evidenceOf(words, vocabulary), isForeign: source === foreign });
    }
  }
  const networks = Array.from({ length: NETWORKS }, () => fitNetwork(examples, random));
  return { ...meanOf(networks), ...fitVocabulary([...lines, ...listed], random) };
}
