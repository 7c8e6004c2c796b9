/** One number for each candidate, in their order. */
export type Column = number[];

export function highest(values: readonly number[], floor = Number.NEGATIVE_INFINITY): number {
  let best = floor;
  for (const value of values) if (value > best) best = value;
  return best;
}

export const total = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

/** How far each is behind the best, which means the same in any catalog and model. */
export function behindBest(column: Column): Column {
  const best = highest(column);
  return column.map((value) => value - best);
}

/** For each candidate, its highest value in any of the columns. */
export function bestOf(columns: readonly Column[]): Column {
  const best = columns[0].slice();
  for (const column of columns) {
    for (let at = 0; at < best.length; at++) if (column[at] > best[at]) best[at] = column[at];
  }
  return best;
}

export function softmax(column: Column, sharpness = 1): Column {
  const best = highest(column);
  const shares = column.slice();
  let sum = 0;
  for (let at = 0; at < shares.length; at++) {
    shares[at] = Math.exp(sharpness * (column[at] - best));
    sum += shares[at];
  }
  for (let at = 0; at < shares.length; at++) shares[at] /= sum;
  return shares;
}

/** Places in the column, best first. */
export function order(column: Column): number[] {
  return column.map((_, at) => at).sort((a, b) => column[b] - column[a]);
}
