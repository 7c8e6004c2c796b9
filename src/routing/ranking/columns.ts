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
export function bestOf([first, ...others]: readonly Column[]): Column {
  const best = [...first];
  for (const column of others)
    for (let at = 0; at < best.length; at++) best[at] = Math.max(best[at], column[at]);
  return best;
}

export function softmax(column: Column, sharpness = 1): Column {
  const best = highest(column);
  const weights = column.map((value) => Math.exp(sharpness * (value - best)));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

/** Places in the column, best first. */
export function order(column: Column): number[] {
  return column.map((_, at) => at).sort((a, b) => column[b] - column[a]);
}
