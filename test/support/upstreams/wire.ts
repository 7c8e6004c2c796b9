let idCount = 0;

export const newId = (prefix) => `${prefix}${String(++idCount).padStart(8, '0')}`;

export const THOUGHT = 'Let me see what this needs.';

export const argumentText = (args) => (typeof args === 'string' ? args : JSON.stringify(args ?? {}));

/** A text as a stream delivers it, so that no single fragment holds a call's arguments. */
export const fragments = (text) => text.match(/.{1,12}/gsu) ?? [];

export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

export const textOf = (content) =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n');

export const firstRepeat = (values) => values.find((value, at) => values.indexOf(value) < at);

/** Answers with server-sent events that are named after their `type`. */
export function sendNamedEvents(response, events) {
  response.setHeader('content-type', 'text/event-stream');
  for (const event of events) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.end();
}

/** What OpenAI's `tool_choice` leaves of `names`. */
export function chosen(names, choice) {
  if (choice === 'none') return [];
  const named = namedBy(choice);
  return named.length ? names.filter((name) => named.includes(name)) : names;
}

export function namedBy(choice) {
  const tools = choice?.allowed_tools?.tools ?? choice?.tools ?? [choice];
  return tools.flatMap((tool) => {
    const name = tool?.name ?? tool?.[tool?.type]?.name;
    return name ? (tool.namespace ? `${tool.namespace}__${name}` : name) : [];
  });
}

export const openAiError = ({ message, param = null, code = null }) => ({
  error: { message, type: 'invalid_request_error', param, code },
});
