import { LRUCache } from 'lru-cache';
import { hashOf } from '../common/hash.js';
import { type Delivery, loadingFor } from '../providers/delivery.js';
import type { Incoming } from './plan.js';

const keyOf = ({ caller, provider, request }: Incoming) =>
  hashOf(JSON.stringify([caller.name, provider.name, request.model]));

/** Chooses how a conversation's tools reach the model, and remembers for an hour where the best way was refused. */
export class Deliveries {
  readonly #working = new LRUCache<string, Delivery>({ max: 1000, ttl: 3_600_000 });

  constructor(private readonly mayLoad = true) {}

  choose(incoming: Incoming): Delivery {
    const { provider, body, request, history } = incoming;
    const { last } = history;
    const allowsMismatch = last?.allowsMismatch;
    if (!this.mayLoad) return { allowsMismatch };
    if (last?.session && last.model === request.model)
      return { loading: provider.loadings.find(({ name }) => name === last.loading), allowsMismatch };
    return {
      ...(this.#working.get(keyOf(incoming)) ?? { loading: loadingFor(provider, body) }),
      allowsMismatch,
    };
  }

  note(incoming: Incoming, tried: Delivery, { loading }: Delivery): void {
    if (loading !== tried.loading) this.#working.set(keyOf(incoming), { loading });
  }
}
