import { objectIn, stringifyExactly } from '../common/exact-json.js';
import type { Provider } from '../providers/provider.js';
import { isStream } from './events.js';
import type { Stored } from './history.js';
import { relay, type Upstream } from './upstream.js';

/** Fetches or deletes a stored response, which may stand for several rounds. */
export async function forwardStored(upstream: Upstream, provider: Provider, id: string, { ids }: Stored) {
  const send = (round: string) =>
    upstream.send(
      undefined,
      undefined,
      upstream.path.replace(/[^/]+$/, () => round),
    );
  if (upstream.request.method === 'DELETE') {
    for (const round of ids) if (round !== id) await (await send(round)).body?.cancel();
    return relay(await send(id), 'routed earlier');
  }
  const last = await send(ids.at(-1) ?? id);
  if (!last.ok || isStream(last)) return relay(last, 'routed earlier');
  const text = await last.text();
  const response = objectIn(text);
  return relay(
    last,
    'routed earlier',
    response ? stringifyExactly({ ...provider.replies.hideSearches(response, {}), id }) : text,
  );
}
