import { expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { BUNDLED, openAgent } from '../support/product.js';
import { calling, scriptedLlm } from '../support/stand-ins.js';

const extras = OFFICE.slice(2).map((tool) => ({ ...tool, effect: 'read', run: () => `ran ${tool.name}` }));
const skills = [BUNDLED, ...extras];

it('hands the model the shortlist alone, and runs what it calls', async () => {
  const server = await scriptedLlm(calling(['calculate_expression', { expression: '6*7' }]), 'It is 42.');
  const agent = await openAgent({ skills, llm: server.llm });
  const message = 'what is six times seven?';
  const result = await agent.chat({ message });

  expect(result).toMatchObject({
    reply: 'It is 42.',
    calls: [{ status: 'ok', debug: { data: { result: 42 } } }],
  });
  expect(server.requests[0].body.tools).toEqual((await agent.route({ query: message })).tools);
  const seen = JSON.parse(server.requests[1].body.messages.at(-1).content);
  expect(Object.keys(seen).sort()).toEqual(['operation', 'skill', 'status', 'summary']);
});

it('makes what the fallback finds callable in the same turn', async () => {
  const search = calling(['general_fallback', { request: 'track a parcel' }]);
  const server = await scriptedLlm(search, calling(['track_parcel', {}]), 'On its way.');
  const { calls } = await (await openAgent({ skills, llm: server.llm })).chat({
    message: 'calculate the price of the flight and the taxi',
  });

  expect(server.offered(0)).not.toContain('track_parcel');
  expect(server.offered(1)).toContain('track_parcel');
  expect(server.offered(2)).toEqual(server.offered(1));
  expect(calls[1].debug.data).toBe('ran track_parcel');
});

it('has the fallback say when nothing fits', async () => {
  const call = { name: 'general_fallback', arguments: { request: 'who painted Guernica' } };
  expect((await (await openAgent()).dispatch(call)).summary).toMatch(/No skill fits.*Do not invent/);
});

it('stops a model that never answers', async () => {
  const server = await scriptedLlm(calling(['play_music', {}]));
  const { reply } = await (await openAgent({ skills, llm: server.llm })).chat({ message: 'play a song' });
  expect(reply).toMatch(/Stopped after 8 steps/);
  expect(server.requests).toHaveLength(8);
});

it('says what to set when there is no LLM', async () => {
  await expect((await openAgent()).chat({ message: 'hi' })).rejects.toThrow(/OPENAI_MODEL.*OPENAI_API_KEY/);
});
