/** A weighted sum of the inputs. */
export interface Unit {
  weights: number[];
  bias: number;
}

/** A linear model, corrected by one small layer of rectified units. `npm run fit` makes these. */
export interface Network extends Unit {
  inputs: string[];
  hidden: (Unit & { output: number })[];
}

export function activation({ weights, bias }: Unit, row: ArrayLike<number>): number {
  let sum = bias;
  for (let at = 0; at < weights.length; at++) sum += weights[at] * row[at];
  return sum;
}

export function evaluate(network: Network, row: ArrayLike<number>): number {
  let sum = activation(network, row);
  for (const unit of network.hidden) sum += unit.output * Math.max(0, activation(unit, row));
  return sum;
}

export const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));

export function logitOf(network: Network, facts: Record<string, number>): number {
  return evaluate(
    network,
    network.inputs.map((name) => facts[name]),
  );
}
