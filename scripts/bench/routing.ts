import { join } from 'node:path';
import { type Case, readCases } from '../../src/quality/cases.js';
import { mean, type Outcome, recall } from '../../src/quality/scoring.js';
import { isEnglish } from '../../src/search/language.js';
import { type Bench, indexOf, product, quantile, race, round } from './measure.js';
import { toolpick } from './peers.js';
import { sample, seeded } from './random.js';
import { percent } from './sets.js';

const REQUESTS = 400;
/** Until then, the compiler is still at work, and takes a core. */
const WARM_UP = 600;

/** `route` in the library, on requests that it has not seen, beside the bare encoder and toolpick. */
export async function routing({ data, requests, encode }: Bench) {
  const table: Record<string, object> = {};
  for (const set of ['metatool', 'bfcl', 'seal_tools', 'mcp_20k']) {
    const router = await product.createRouter({
      skills: join(data, set, 'tools.jsonl'),
      indexDir: indexOf(set),
    });
    const own = await readCases(join(data, set, 'queries.jsonl')).catch(() =>
      requests.map((query) => ({ query, expected: [] })),
    );
    const cases = sample(
      [...new Map(own.filter(({ query }) => isEnglish(query)).map((given) => [given.query, given])).values()],
      REQUESTS,
      seeded(9),
    );

    const outcomes: Outcome[] = [];
    const byBare = ({ query }: Pick<Case, 'query'>) => encode(query);
    for (const query of requests.slice(0, WARM_UP)) await router.route({ query: `Hello. ${query}` });
    const [bare, ours] = await race(cases, [
      byBare,
      async ({ query, expected }) =>
        outcomes.push({
          expected,
          offered: (await router.route({ query })).candidates.map(({ name }) => name),
        }),
    ]);

    // The speed of toolpick's scan does not depend on what its catalog's vectors hold, so it is spared embedding them.
    const random = seeded(1);
    let embed = async (_: string): Promise<Float32Array> => Float32Array.from({ length: 384 }, random);
    const peer = await toolpick([...router.catalog.skills], (text) => embed(text), 'combined');
    embed = encode;
    // In a race of its own, so that neither collects the other's garbage.
    const [bareAgain, theirs] = (await race(cases.slice(0, 160), [byBare, peer])).map((times) =>
      times.slice(40),
    );
    table[router.catalog.skills.length] = {
      'bare ms': round(mean(bare)),
      'route ms': round(mean(ours)),
      'mean ×bare': round(mean(ours) / mean(bare)),
      'p95 ×bare': round(quantile(ours, 0.95) / quantile(bare, 0.95)),
      'toolpick ×route': round(mean(theirs) / mean(bareAgain) / (mean(ours) / mean(bare))),
      ...(cases[0].expected.length > 0 && {
        recall: percent(mean(outcomes.map((outcome) => recall(outcome)))),
      }),
    };
    await router.close();
  }
  return table;
}
