import { provider, refuse, unknownPath } from './provider.js';
import { eventsOf } from './responses-events.js';
import { checkResponses, fullName, isCall, membersOf, toolsIn } from './responses-rules.js';
import { tokensIn } from './usage.js';
import { argumentText, chosen, newId, openAiError, sendNamedEvents, THOUGHT, textOf } from './wire.js';

const REASONS = { length: 'max_output_tokens', content_filter: 'content_filter' };

const loadedTools = ({ tools = [] }, items) => [
  ...membersOf([...tools, ...toolsIn(items, 'additional_tools')]).filter((tool) => !tool.defer_loading),
  ...membersOf(toolsIn(items, 'tool_search_output')),
];

function viewOf(body, items) {
  const asked = items.findLastIndex(({ role }) => role === 'user');
  return {
    callable: chosen([...new Set(loadedTools(body, items).map(fullName))], body.tool_choice),
    lastUserText: textOf(items[asked]?.content),
    calledSinceUser: items
      .slice(asked + 1)
      .filter(isCall)
      .map(fullName),
  };
}

function usageOf(prompt, reply) {
  const [input, output] = [tokensIn(prompt), tokensIn(reply)];
  return {
    input_tokens: input,
    input_tokens_details: { cached_tokens: input >> 1, cache_write_tokens: input >> 2 },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reply.thinks ? 3 : 0 },
    total_tokens: input + output,
  };
}

function* outputOf({ thinks, text, calls }, tools) {
  const status = 'completed';
  if (thinks) {
    const summary = [{ type: 'summary_text', text: THOUGHT }];
    yield { id: newId('rs_'), type: 'reasoning', summary, encrypted_content: newId('sealed') };
  }
  if (text) {
    const content = [{ type: 'output_text', text, annotations: [], logprobs: [] }];
    yield { id: newId('msg_'), type: 'message', status, role: 'assistant', content };
  }
  for (const [called, args] of calls) {
    const { type, name = called, namespace } = tools.find((tool) => fullName(tool) === called) ?? {};
    const call = { status, call_id: newId('call_'), name, ...(namespace && { namespace }) };
    yield type === 'custom'
      ? { id: newId('ctc_'), type: 'custom_tool_call', ...call, input: argumentText(args) }
      : { id: newId('fc_'), type: 'function_call', ...call, arguments: argumentText(args) };
  }
}

const responseOf = (body, { finish, usage }, output) => ({
  id: newId('resp_'),
  object: 'response',
  created_at: 1_800_000_000,
  status: finish ? 'incomplete' : 'completed',
  error: null,
  incomplete_details: finish ? { reason: REASONS[finish] } : null,
  model: body.model,
  instructions: body.instructions ?? null,
  previous_response_id: body.previous_response_id ?? null,
  store: body.store ?? true,
  tools: body.tools ?? [],
  tool_choice: body.tool_choice ?? 'auto',
  parallel_tool_calls: body.parallel_tool_calls ?? true,
  metadata: body.metadata ?? {},
  output,
  usage,
});

/** Responses. Options: `refusesLoading`, and `emptyOutput` for a stream whose last event lists no items. */
export function responses(behave, options = {}) {
  const stored = new Map();
  const pairs = [];

  function resolve(item) {
    const isReference = (item.type ?? (item.role ? 'message' : 'item_reference')) === 'item_reference';
    // Without its encrypted content, a reasoning item is no more than a reference.
    if (!isReference && (item.type !== 'reasoning' || item.encrypted_content)) return item;
    const items = stored.values().flatMap(({ history }) => history);
    return (
      items.find(({ id }) => id === item.id) ??
      refuse('unknown item', `Item with id '${item.id}' not found.`, { param: 'input' })
    );
  }

  function historyBefore({ previous_response_id: id }) {
    if (id && !stored.has(id))
      refuse('unknown response', `Previous response with id '${id}' not found.`, {
        param: 'previous_response_id',
        code: 'previous_response_not_found',
      });
    return stored.get(id)?.history ?? [];
  }

  async function create(body, response, play) {
    if (!body?.model) refuse('no model', "Missing required parameter: 'model'.", { param: 'model' });
    const input =
      typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : (body.input ?? []);
    const items = [...historyBefore(body), ...input.map(resolve)];
    checkResponses(body, items, options, pairs);
    const { tools, instructions, previous_response_id } = body;
    const answer = await play({
      body,
      view: viewOf(body, items),
      prompt: { tools, system: instructions, messages: input, chained: Boolean(previous_response_id) },
      usage: (reply) => usageOf([tools, instructions, items], reply),
    });
    const output = [...outputOf(answer, loadedTools(body, items))];
    if (answer.thinks && output[1]) pairs.push({ reasoning: output[0].id, next: output[1] });
    const result = responseOf(body, answer, output);
    if (result.store) stored.set(result.id, { result, history: [...items, ...output] });
    return body.stream ? sendNamedEvents(response, eventsOf(result, options)) : result;
  }

  function serve(request, response, play) {
    const { body, method, url } = request;
    if (method === 'POST' && url.pathname.endsWith('/responses')) return create(body, response, play);
    const id = url.pathname.match(/\/responses\/([^/]+)$/)?.[1];
    if (!id || !['GET', 'DELETE'].includes(method)) unknownPath(request);
    if (!stored.has(id)) refuse('unknown response', `Response with id '${id}' not found.`, { status: 404 });
    return method === 'GET' ? stored.get(id).result : { id, object: 'response', deleted: stored.delete(id) };
  }

  return provider({ behave, serve, errorBody: openAiError });
}
