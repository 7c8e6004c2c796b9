import { blocksOf } from './wire.js';

/** A message or block with its content as a list, which is what a plain string stands for. */
export const spelledOut = (holder) =>
  typeof holder.content === 'string' || Array.isArray(holder.content)
    ? { ...holder, content: blocksOf(holder.content).map(spelledOut) }
    : holder;

/** Messages of one role in a row count as one turn. `at` is the index of the first. */
export function turnsOf(messages) {
  const turns = [];
  for (const [at, { role, content }] of messages.entries()) {
    if (turns.at(-1)?.role !== role) turns.push({ role, at, blocks: [] });
    turns.at(-1).blocks.push(...blocksOf(content));
  }
  return turns;
}

export const ofType = (blocks, type) => blocks.filter((block) => block.type === type);

/** Every block, and those within tool results. */
export const allBlocks = (messages) =>
  messages
    .flatMap(({ content }) => blocksOf(content))
    .flatMap((block) => [block, ...(block.type === 'tool_result' ? blocksOf(block.content) : [])]);

/** The last turn in which the user gave more than tool results, and the assistant's blocks since. */
export function currentLoop(messages) {
  const turns = turnsOf(messages);
  const asked = turns.findLastIndex(
    ({ role, blocks }) => role === 'user' && blocks.some(({ type }) => type !== 'tool_result'),
  );
  const replies = turns.slice(asked + 1).filter(({ role }) => role === 'assistant');
  return {
    question: turns[asked]?.blocks,
    at: replies[0]?.at,
    said: replies.flatMap(({ blocks }) => blocks),
  };
}

export const changedName = ({ tool }) => tool.name ?? tool.definition?.name;

export function loadedNames({ tools = [], messages }) {
  const loaded = new Set(tools.flatMap((tool) => (tool.defer_loading ? [] : (tool.name ?? []))));
  for (const block of allBlocks(messages)) {
    if (block.type === 'tool_reference') loaded.add(block.tool_name);
    if (block.type === 'tool_addition') loaded.add(changedName(block));
    if (block.type === 'tool_removal') loaded.delete(changedName(block));
  }
  return [...loaded];
}
