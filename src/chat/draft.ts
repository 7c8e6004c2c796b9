import type { Skill } from '../catalog/skill.js';
import { toolName } from '../catalog/tool-name.js';
import { SkillRouterError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Draft, Entry } from '../providers/delivery.js';
import { type Message, systemTextsIn } from '../providers/message.js';
import type { Provider } from '../providers/provider.js';

/** A larger catalog is too much to send with each request, so its skills are declared as they are added. */
const MAX_DEFERRED = 1000;

/** A request's `history` is not checked beforehand, since servers differ in what they take. */
function entriesOf(provider: Provider, message: Message): Entry[] {
  try {
    return convert(provider, message);
  } catch {
    throw new SkillRouterError('invalid_request', 'A message in "history" is not in Chat Completions shape.');
  }
}

function convert({ client }: Provider, message: Message): Entry[] {
  const added = message.added?.map(toolName) ?? [];
  if (added.length === 0) return [{ messages: client.fromMessage(message) }];
  if (message.role !== 'tool') return [{ messages: client.fromMessage(message) }, { added }];
  return [{ added, search: { callId: String(message.tool_call_id), text: message.content ?? '' } }];
}

/** One of our own conversations, for a provider to write. `parameters` may bring tools of the provider's own. */
export function draftOf(
  provider: Provider,
  parameters: JsonObject,
  {
    messages,
    tools = [],
    catalog = [],
  }: { messages: readonly Message[]; tools?: readonly Skill[]; catalog?: readonly Skill[] },
): Draft {
  const opening = Math.max(
    0,
    messages.findIndex(({ role }) => role !== 'system'),
  );
  const body = provider.client.newRequest(parameters, systemTextsIn(messages.slice(0, opening)).join('\n\n'));
  const given = provider.requests.read(body);
  const skills = new Set([...(catalog.length <= MAX_DEFERRED ? catalog : []), ...tools]);
  return {
    body,
    entries: [
      { messages: given.messages },
      ...messages.slice(opening).flatMap((message) => entriesOf(provider, message)),
    ],
    tools: [...given.tools, ...[...skills].map(provider.requests.define)],
    offered: tools.map(({ name }) => toolName(name)),
  };
}
