import { mean } from '../../src/quality/scoring.js';
import { activation, evaluate, type Network, type Unit } from '../../src/routing/ranking/network.js';
import { pick, seeded } from '../bench/random.js';

/** Rows that are scored together, and the slope of their loss with respect to each score. */
export interface Example {
  rows: number[][];
  slopes(scores: number[]): number[];
}

export interface Recipe {
  inputs: string[];
  hiddenUnits: number;
  steps: number;
  /** L2 penalty. Higher carries over better to unseen catalogs, and fits the seen ones less. */
  decay: number;
}

const BATCH = 32;
const LEARNING_RATE = 0.025;

/** Adam over standardised inputs. Every group of examples counts the same, whatever its size. */
export function train(groups: Example[][], { inputs, hiddenUnits, steps, decay }: Recipe): Network {
  const random = seeded(1);
  const filled = groups.filter((group) => group.length > 0);
  const draw = (turn: number) => pick(filled[turn % filled.length], random);
  const sample = Array.from({ length: 2000 }, (_, turn) => draw(turn).rows).flat();
  const centres = inputs.map((_, at) => mean(sample.map((row) => row[at])));
  const spreads = inputs.map((_, at) =>
    Math.max(0.02, Math.sqrt(mean(sample.map((row) => (row[at] - centres[at]) ** 2)))),
  );

  const width = inputs.length + 2;
  const values = new Float64Array(width * (hiddenUnits + 1)).map((_, at) =>
    at < width ? 0 : (random() - 0.5) * 0.3,
  );
  const [momentum, energy] = [new Float64Array(values.length), new Float64Array(values.length)];

  /** Each unit's values are its weights, its bias and its output weight. Standardising is folded in. */
  function networkOf(): Network {
    const unitAt = (start: number): Unit => {
      const weights = inputs.map((_, at) => values[start + at] / spreads[at]);
      return { weights, bias: values[start + inputs.length] - activation({ weights, bias: 0 }, centres) };
    };
    const hidden = Array.from({ length: hiddenUnits }, (_, unit) => ({
      ...unitAt((unit + 1) * width),
      output: values[(unit + 2) * width - 1],
    }));
    return { inputs, ...unitAt(0), hidden };
  }

  for (let step = 1; step <= steps; step++) {
    const network = networkOf();
    const gradient = values.map((value, at) =>
      at === inputs.length ? 0 : decay * value * (at < width ? 1 : 3),
    );
    const push = (start: number, row: number[], slope: number) => {
      for (let at = 0; at < row.length; at++)
        gradient[start + at] += (slope * (row[at] - centres[at])) / spreads[at];
      gradient[start + row.length] += slope;
    };
    for (let turn = 0; turn < BATCH; turn++) {
      const { rows, slopes } = draw(step * BATCH + turn);
      slopes(rows.map((row) => evaluate(network, row))).forEach((slope, at) => {
        if (Math.abs(slope) < 1e-4) return;
        push(0, rows[at], slope / BATCH);
        network.hidden.forEach((unit, place) => {
          const level = activation(unit, rows[at]);
          if (level <= 0) return;
          gradient[(place + 2) * width - 1] += (slope * level) / BATCH;
          push((place + 1) * width, rows[at], (slope * unit.output) / BATCH);
        });
      });
    }
    const rate = LEARNING_RATE * (1 - step / steps) + 0.0005;
    gradient.forEach((slope, at) => {
      momentum[at] = 0.9 * momentum[at] + 0.1 * slope;
      energy[at] = 0.99 * energy[at] + 0.01 * slope ** 2;
      values[at] -=
        (rate * momentum[at]) / (1 - 0.9 ** step) / (Math.sqrt(energy[at] / (1 - 0.99 ** step)) + 1e-8);
    });
  }
  return networkOf();
}
