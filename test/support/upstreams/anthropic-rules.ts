import { allBlocks, changedName, ofType, turnsOf } from './anthropic-history.js';
import { hasBeta, isOld, takesAdditions } from './anthropic-models.js';
import { refuse } from './provider.js';
import { blocksOf, firstRepeat } from './wire.js';

const isChange = ({ type }) => type === 'tool_addition' || type === 'tool_removal';

function checkLoading({ model, tools = [], messages }, { refusesLoading }) {
  if (!refusesLoading && !isOld(model)) return;
  const rule = refusesLoading ? 'loading refused' : 'model cannot load';
  const at = tools.findIndex((tool) => 'defer_loading' in tool);
  if (at >= 0) refuse(rule, `tools.${at}.custom.defer_loading: Extra inputs are not permitted`);
  const block = allBlocks(messages).find((block) => block.type === 'tool_reference' || isChange(block));
  if (block) refuse(rule, `messages: Input tag '${block.type}' does not match any of the expected tags`);
}

function checkTools({ tools = [], tool_choice }) {
  for (const [at, { name, type = 'custom', defer_loading, cache_control }] of tools.entries()) {
    if (type === 'custom' && !/^[\w-]{1,128}$/.test(name ?? ''))
      refuse('tool name', `tools.${at}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`);
    if (defer_loading && cache_control)
      refuse('deferred marker', `tools.${at}: A tool with defer_loading cannot have cache_control.`);
  }
  const names = tools.flatMap(({ name }) => name ?? []);
  if (firstRepeat(names)) refuse('repeated tool', 'tools: Tool names must be unique.');
  if (tools.length && tools.every((tool) => tool.defer_loading))
    refuse('all deferred', 'At least one tool must have defer_loading=false. All tools cannot be deferred.');
  if (tool_choice?.name && !names.includes(tool_choice.name))
    refuse('tool choice', `Tool '${tool_choice.name}' not found in provided tools`);
}

function checkMarkers(body) {
  const holders = [body, ...(body.tools ?? []), ...blocksOf(body.system), ...allBlocks(body.messages)];
  const { length } = holders.filter((holder) => holder.cache_control);
  if (length > 4)
    refuse('too many markers', `A maximum of 4 blocks with cache_control may be provided. Found ${length}.`);
}

function checkContent(messages) {
  for (const [at, { role, content }] of messages.entries()) {
    const isPrefill = role === 'assistant' && at === messages.length - 1;
    if (!content?.length && !isPrefill)
      refuse('empty content', `messages.${at}: all messages must have non-empty content`);
    if (content?.length && ofType(blocksOf(content), 'text').some(({ text }) => !text.trim()))
      refuse('empty content', `messages.${at}: text content blocks must contain non-whitespace text`);
  }
  const ids = ofType(allBlocks(messages), 'tool_use').map(({ id }) => id);
  if (firstRepeat(ids)) refuse('repeated id', 'messages: `tool_use` ids must be unique');
  if (ids.some((id = '') => !/^[\w-]+$/.test(id)))
    refuse('call id', "messages: tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
}

function checkReferences({ tools = [], messages }) {
  const known = new Set(tools.map(({ name }) => name));
  for (const block of allBlocks(messages)) {
    if (isChange(block) && block.tool.definition) known.add(changedName(block));
    const name = isChange(block) ? changedName(block) : block.tool_name;
    if (name && !known.has(name))
      refuse('unknown reference', `Tool reference '${name}' not found in available tools`);
    const inner = block.type === 'tool_result' ? blocksOf(block.content) : [];
    const { length } = ofType(inner, 'tool_reference');
    if (length && length < inner.length)
      refuse('mixed result', 'A `tool_result` cannot mix `tool_reference` blocks with other content.');
  }
}

function checkResults(turns) {
  let open = new Set();
  // The empty turn at the end finds calls that nothing follows.
  for (const { role, blocks, at } of [...turns, { blocks: [], at: turns.at(-1).at }]) {
    const results = ofType(blocks, 'tool_result');
    const missing = [...open].filter(
      (id) => role !== 'user' || !blocks.slice(0, results.length).some((block) => block.tool_use_id === id),
    );
    const where = `messages.${at}:`;
    if (missing.length)
      refuse(
        'call without result',
        `${where} \`tool_use\` ids lack a \`tool_result\` right after: ${missing}`,
      );
    for (const { tool_use_id: id } of results) {
      if (!open.delete(id))
        refuse('result without call', `${where} unexpected \`tool_use_id\` in \`tool_result\` blocks: ${id}`);
    }
    open = new Set(ofType(blocks, 'tool_use').map(({ id }) => id));
  }
}

function checkChanges(model, turns, headers) {
  for (const [index, { role, blocks, at }] of turns.entries()) {
    const changes = blocks.filter(isChange);
    const betas = changes.flatMap(({ tool }) => [
      'mid-conversation-tool-changes-2026-07-01',
      ...(tool.definition ? ['inline-tools-2026-09-15'] : []),
    ]);
    if (!betas.every((beta) => hasBeta(headers, beta)))
      refuse('addition beta', `messages.${at}: Input tag '${changes[0].type}' needs a beta header`);
    if (role !== 'system' && !changes.length) continue;
    if (!takesAdditions(model))
      refuse(
        'addition model',
        `messages.${at}: role 'system' and tool_addition are not supported on ${model}`,
      );
    const [before, after = 'assistant'] = [turns[index - 1]?.role, turns[index + 1]?.role];
    if (role !== 'system' || before !== 'user' || after !== 'assistant')
      refuse(
        'addition position',
        `messages.${at}: a 'system' message must follow a user turn, and be last or precede an assistant turn`,
      );
  }
}

export function checkMessages({ body, headers }, options, required) {
  if (!headers['anthropic-version']) refuse('no version', 'anthropic-version: header is required');
  for (const field of required) if (!body?.[field]) refuse(`no ${field}`, `${field}: Field required`);
  if (!body.messages.length) refuse('no messages', 'messages: at least one message is required');
  checkLoading(body, options);
  checkTools(body);
  checkMarkers(body);
  checkContent(body.messages);
  checkReferences(body);
  const turns = turnsOf(body.messages);
  checkChanges(body.model, turns, headers);
  checkResults(turns);
}
