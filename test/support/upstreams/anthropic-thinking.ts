import { hash } from 'node:crypto';
import { currentLoop, spelledOut } from './anthropic-history.js';
import { hasBeta, isOld } from './anthropic-models.js';
import { refuse } from './provider.js';
import { blocksOf } from './wire.js';

/** What the model never reads does not count: markers, a call's origin, empty fields and the order of keys. */
function asRead(_, value) {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  const fields = Object.entries(value).filter(
    ([key, field]) => field !== null && key !== 'cache_control' && key !== 'caller',
  );
  return Object.fromEntries(fields.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

const digest = (...parts) => hash('sha256', JSON.stringify(parts, asRead), 'base64');

function checkSettings({ thinking, tool_choice, messages }, headers) {
  if (thinking?.block_binding && !hasBeta(headers, 'thinking-binding-controls-2026-08-01'))
    refuse('binding beta', `thinking.${thinking.type}.block_binding: Extra inputs are not permitted`);
  if (thinking?.type !== 'enabled') return;
  if (['any', 'tool'].includes(tool_choice?.type))
    refuse('tool choice', 'Thinking may not be enabled when tool_choice forces tool use.');
  const { said, at } = currentLoop(messages);
  if (said.length && !['thinking', 'redacted_thinking'].includes(said[0].type))
    refuse(
      'thinking first',
      `messages.${at}.content.0.type: Expected \`thinking\` or \`redacted_thinking\`, but found \`${said[0].type}\`.`,
    );
}

/** Checks the thinking that came back. Gives the blocks that it dropped, and `sign` for the next block. */
export function checkThinking({ body, headers }) {
  checkSettings(body, headers);
  const { model, tools = [], system, messages, thinking } = body;
  const drops = thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
  const dropped = [];
  let prefix = digest(
    tools.filter((tool) => !tool.defer_loading).map((tool) => ({ ...tool, defer_loading: null })),
    blocksOf(system),
  );
  // Models from before deferred tools sign the text alone.
  const sign = (text) => digest(text, isOld(model) ? '' : prefix);
  for (const [at, { role, content }] of messages.map(spelledOut).entries()) {
    for (const [index, block] of content.entries()) {
      const path = `messages.${at}.content.${index}`;
      if (block.type !== 'thinking' || block.signature === sign(block.thinking))
        prefix = digest(prefix, role, block);
      else if (drops) dropped.push({ type: 'thinking_dropped', path, reason: 'prefix_binding_mismatch' });
      else refuse('signature', `${path}: Invalid \`signature\` in \`thinking\` block`);
    }
  }
  return { sign, dropped };
}
