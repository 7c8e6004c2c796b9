import { closest, distance } from 'fastest-levenshtein';

/** Cuts to at most `limit` UTF-16 units, never through a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/[\ud800-\udbff]$/, '');
}

export function ellipsis(text: string, limit: number): string {
  return text.length <= limit ? text : `${clip(text, limit - 1)}…`;
}

/** " Did you mean …?" when one of `known` is near enough to be a slip, and otherwise nothing. */
export function didYouMean(given: string, known: readonly string[]): string {
  const squash = (name: string) =>
    clip(name, 100)
      .toLowerCase()
      .replace(/[_\-\s]/g, '');
  const bySquashed = new Map(known.map((name) => [squash(name), name]));
  if (bySquashed.size === 0) return '';
  const nearest = closest(squash(given), [...bySquashed.keys()]);
  const isSlip = distance(squash(given), nearest) <= Math.max(1, nearest.length / 3);
  return isSlip ? ` Did you mean "${bySquashed.get(nearest)}"?` : '';
}

/** A rough figure: every provider counts differently anyway. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

/** At most `limit` UTF-16 units, from both ends: a long message has its request at one of them. */
export function bothEnds(text: string, limit: number): string {
  const half = Math.floor((limit - 1) / 2);
  return text.length <= limit ? text : `${text.slice(0, half)} ${text.slice(-half)}`.toWellFormed();
}
