import { refuse } from './provider.js';
import { firstRepeat, namedBy } from './wire.js';

export const fullName = ({ namespace, name }) => (namespace ? `${namespace}__${name}` : name);

export const isCall = ({ type }) => type === 'function_call' || type === 'custom_tool_call';

/** The function and custom tools, with those of namespaces taken out of them. */
export const membersOf = (tools) =>
  tools
    .flatMap((tool) =>
      tool.type === 'namespace' ? tool.tools.map((member) => ({ ...member, namespace: tool.name })) : tool,
    )
    .filter(({ type }) => type === 'function' || type === 'custom');

export const toolsIn = (items, type) => items.flatMap((item) => (item.type === type ? item.tools : []));

/** A model of another family may well be served by something that knows these items. */
function loadsTools(model) {
  const version = model.match(/^gpt-(\d+)(?:\.(\d+))?/);
  if (!version) return !/^o\d/.test(model);
  return Number(version[1]) * 100 + Number(version[2] ?? 0) >= 504;
}

function checkLoading({ model, tools = [] }, items, { refusesLoading }) {
  const at = items.findIndex(({ type }) => type === 'additional_tools');
  const rule = refusesLoading ? 'loading refused' : 'model cannot load';
  if (refusesLoading || !loadsTools(model)) {
    if (at >= 0)
      refuse(rule, "Invalid value: 'additional_tools'. This input item type is not supported.", {
        param: `input[${at}].type`,
        code: 'invalid_value',
      });
    if (tools.some(({ type }) => type === 'tool_search'))
      refuse(rule, `Tool 'tool_search' is not supported with ${model}.`, { param: 'tools' });
  }
  if (items.some(({ type, role }) => type === 'additional_tools' && role !== 'developer'))
    refuse('role', "Invalid role for 'additional_tools'. Supported values are: 'developer'.");
}

function checkTools({ tools = [], tool_choice }, items) {
  const all = [...tools, ...toolsIn(items, 'additional_tools')];
  const param = 'tools';
  const empty = all.find((tool) => tool.type === 'namespace' && !tool.tools?.length);
  if (empty) refuse('empty namespace', `Namespace '${empty.name}' has an empty 'tools' array.`, { param });
  const members = membersOf(all);
  if (members.some(({ name = '' }) => !/^[\w-]{1,64}$/.test(name)))
    refuse('tool name', 'Invalid tool name: string does not match pattern.', { param });
  const repeated = firstRepeat(membersOf(tools).map(fullName));
  if (repeated) refuse('repeated tool', `Duplicate tool name: '${repeated}'.`, { param });

  const search = all.find(({ type }) => type === 'tool_search');
  const defers = [...all, ...members].some((tool) => tool.defer_loading);
  if (defers && !search)
    refuse('deferred without search', 'Deferred tools require tools.tool_search.', { param });
  if (search && search.execution !== 'client' && !defers)
    refuse('search without deferred', 'tools.tool_search requires at least one deferred tool.', { param });

  const known = [...members, ...membersOf(toolsIn(items, 'tool_search_output')), ...all].map(fullName);
  const absent = namedBy(tool_choice).find((name) => !known.includes(name));
  if (absent)
    refuse('tool choice', `Tool choice '${absent}' not found in 'tools' parameter.`, {
      param: 'tool_choice',
    });
}

function checkOutputs(items) {
  const open = new Map();
  for (const item of items) {
    const { type, call_id } = item;
    if (isCall(item)) open.set(call_id, `${type}_output`);
    if (type !== 'function_call_output' && type !== 'custom_tool_call_output') continue;
    if (open.get(call_id) !== type)
      refuse('result without call', `No tool call found for ${type} with call_id ${call_id}.`, {
        param: 'input',
      });
    open.delete(call_id);
  }
  for (const id of open.keys())
    refuse('call without result', `No tool output found for function call ${id}.`, { param: 'input' });
}

/** The AI SDK sends back calls, and messages that were not stored, without their ids. */
const isCopyOf = (given, { id, call_id, role } = {}) =>
  id ? id === given.id : call_id === given.call_id && role === given.role;

function checkReasoning(items, pairs) {
  for (const [at, { id, type }] of items.entries()) {
    const pair = pairs.find(({ reasoning, next }) => id === reasoning || id === next.id);
    if (!pair) continue;
    const without = `Item '${id}' of type '${type}' was provided without its required`;
    if (id === pair.reasoning && !isCopyOf(pair.next, items[at + 1]))
      refuse('reasoning without item', `${without} following item.`, { param: 'input' });
    if (id === pair.next.id && items[at - 1]?.id !== pair.reasoning)
      refuse('item without reasoning', `${without} 'reasoning' item: '${pair.reasoning}'.`, {
        param: 'input',
      });
  }
}

/** `items` is the whole history. `pairs` has the id of each reasoning item given out, and the item after it. */
export function checkResponses(body, items, options, pairs) {
  checkLoading(body, items, options);
  checkTools(body, items);
  const repeated = firstRepeat(items.flatMap(({ id }) => id ?? []));
  if (repeated) refuse('repeated id', `Duplicate item found with id ${repeated}.`, { param: 'input' });
  checkReasoning(items, pairs);
  checkOutputs(items);
}
