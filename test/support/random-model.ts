import * as fc from 'fast-check';
import { callableAs, SEARCH } from './upstreams/index.js';

/** More searches in a row than any proxy should allow. It is finite so that a test without one can end. */
export const ENDLESS = 12;

/** Turns of a conversation. Each says what the user asks for, and what the model does before it answers. */
export function turnsAbout(tools) {
  const tool = fc.constantFrom(...tools);
  const move = fc.record({
    thinks: fc.boolean(),
    speaks: fc.boolean(),
    acts: fc.array(fc.tuple(fc.constantFrom('use', 'search'), tool), { minLength: 1, maxLength: 3 }),
  });
  const turn = fc.record({
    topic: tool,
    moves: fc.array(move, { maxLength: 4 }),
    thinks: fc.boolean(),
    // One that insists goes on searching even after the search tool has been taken away.
    ending: fc.constantFrom(...Array(6).fill('answers'), 'keeps searching', 'insists'),
  });
  return fc.array(turn, { minLength: 1, maxLength: 4 });
}

/** A model that plays the turn last given to `begin`, as far as the tools that it can call allow. */
export function randomModel() {
  let [turn, moves, searches, count] = [undefined, [], 0, 0];
  const search = ({ description }) => [SEARCH, { request: description }];

  function callsFor(acts, callable) {
    const others = callable.filter((name) => name !== SEARCH);
    return acts.flatMap(([act, tool]) => {
      if (act === 'search' && callable.includes(SEARCH)) return [search(tool)];
      // Few tools are on offer, and calls would be rare if it made do with no other.
      const name = callableAs(others, tool) ?? others.at(-1);
      return name ? [[name, { note: `call "${++count}" für 周` }]] : [];
    });
  }

  function behave({ callable }) {
    const { acts = [], thinks = turn.thinks, speaks } = moves.shift() ?? {};
    const calls = callsFor(acts, callable);
    if (calls.length) return { calls, thinks, text: speaks ? `One moment (${++count}).` : undefined };
    const canSearch = turn.ending === 'insists' ? callable.length > 0 : callable.includes(SEARCH);
    if (turn.ending !== 'answers' && canSearch && searches++ < ENDLESS)
      return { calls: [search(turn.topic)], thinks };
    return { text: `That is all (${++count}).`, thinks };
  }

  function begin(next) {
    [turn, moves, searches] = [next, [...next.moves], 0];
  }
  return { behave, begin };
}
