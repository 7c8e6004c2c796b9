import type { Explanation } from '../contract.js';

const QUOTED_LENGTH = 60;

const quote = (text: string) =>
  `“${text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text}”`;

/** A candidate's evidence in a line, for the command and the console. */
export function describeEvidence({
  matchedWords,
  similarity,
  clause,
  nearestExample,
  notFor,
  fromHistory,
  named,
}: Explanation): string {
  return [
    named && 'named, or an example',
    `words: ${matchedWords.join(', ') || 'none'}`,
    similarity !== undefined && `similarity ${similarity.toFixed(2)}`,
    nearestExample && `nearest example ${quote(nearestExample)}`,
    notFor && `not for ${quote(notFor)}`,
    fromHistory ? 'from the history' : clause && `clause ${quote(clause)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
