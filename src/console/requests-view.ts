import type { TraceEvent } from '../trace/contract.js';
import { timelineOf } from '../trace/timeline.js';
import { api, byId, element, shown } from './page.js';

export async function showRequests(): Promise<void> {
  const { traces } = await api<{ traces: { requestId: string; at: number; opening: string }[] }>('traces');
  byId('request-count').textContent =
    traces.length > 0 ? 'The latest calls, chats and workflows' : 'No calls, chats or workflows yet.';
  const cards = traces.map(({ requestId, at, opening }) => {
    const timeline = element('div', {});
    const load = async () => {
      const { events } = await api<{ events: TraceEvent[] }>(`traces/${encodeURIComponent(requestId)}`);
      const rows = timelineOf(events).map(({ ms, type, lines }) =>
        element(
          'div',
          { className: 'event' },
          element('span', { className: 'quiet' }, `${ms} ms`),
          element('b', {}, type),
          element('pre', {}, lines.join('\n')),
        ),
      );
      timeline.replaceChildren(...rows);
    };
    const summary = element(
      'summary',
      {},
      `${opening} `,
      element('span', { className: 'quiet' }, new Date(at).toLocaleString()),
    );
    return element('li', {}, element('details', { ontoggle: shown(load) }, summary, timeline));
  });
  byId('request-list').replaceChildren(...cards);
}
