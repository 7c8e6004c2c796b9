import { fragments } from './wire.js';

/** The deltas of one text, and the event that ends them. */
const spelled = (name, field, text, place) => [
  ...fragments(text).map((delta) => ({ type: `response.${name}.delta`, ...place, delta })),
  { type: `response.${name}.done`, ...place, [field]: text },
];

const inPart = (name, part, place, events) => [
  { type: `response.${name}.added`, ...place, part: { ...part, text: '' } },
  ...events,
  { type: `response.${name}.done`, ...place, part },
];

/** For each kind of item: what it lacks when it is announced, and the events that fill it. */
const FILLING = {
  message({ content: [part] }, place) {
    const at = { ...place, content_index: 0 };
    const text = spelled('output_text', 'text', part.text, { ...at, logprobs: [] });
    return [{ content: [], status: 'in_progress' }, inPart('content_part', part, at, text)];
  },
  reasoning({ summary: [part] }, place) {
    const at = { ...place, summary_index: 0 };
    const text = spelled('reasoning_summary_text', 'text', part.text, at);
    return [{ summary: [], encrypted_content: undefined }, inPart('reasoning_summary_part', part, at, text)];
  },
  function_call: (item, place) => [
    { arguments: '', status: 'in_progress' },
    spelled('function_call_arguments', 'arguments', item.arguments, place),
  ],
  custom_tool_call: (item, place) => [
    { input: '', status: 'in_progress' },
    spelled('custom_tool_call_input', 'input', item.input, place),
  ],
};

export function eventsOf(response, { emptyOutput }) {
  const begun = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
  return [
    { type: 'response.created', response: begun },
    { type: 'response.in_progress', response: begun },
    ...response.output.flatMap((item, output_index) => {
      const [blank, events] = FILLING[item.type](item, { item_id: item.id, output_index });
      return [
        { type: 'response.output_item.added', output_index, item: { ...item, ...blank } },
        ...events,
        { type: 'response.output_item.done', output_index, item },
      ];
    }),
    { type: `response.${response.status}`, response: emptyOutput ? { ...response, output: [] } : response },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}
