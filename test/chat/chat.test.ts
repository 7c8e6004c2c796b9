import { setTimeout } from 'node:timers/promises';
import { SkillError } from 'skill-router';
import { expect, it, vi } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { BUNDLED, command, openAgent } from '../support/product.js';
import { calling, completion, scriptedLlm, standIn } from '../support/stand-ins.js';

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

const add = (content) => ['manage_todos', { action: 'add', content }];
const todos = async (agent, sessionId) =>
  (
    await agent.dispatch({ name: 'manage_todos', arguments: { action: 'list' }, sessionId })
  ).debug.data.todos.map(({ content }) => content);

it('sends errors back for another try, and never replays broken arguments', async () => {
  const server = await scriptedLlm(
    calling(['calculate_expression', '{"expression": "12*']),
    calling(['calculate_expression', "{expression: '12*7',}"]),
    '84',
  );
  const { calls } = await (await openAgent({ llm: server.llm })).chat({ message: 'Calculate 12*7' });
  expect(calls.map(({ error }) => error?.code)).toEqual(['invalid_intent_format', undefined]);
  const replayed = server.requests[2].body.messages.flatMap(({ tool_calls = [] }) => tool_calls);
  expect(replayed.map((call) => call.function.arguments)).toEqual(['{}', '{"expression":"12*7"}']);
});

it('runs reads side by side, and writes in order', async () => {
  const log = [];
  const logged = (name, effect) => ({
    name,
    effect,
    run: async () => log.push(`${name}<`) && (await setTimeout(30, 1)) && log.push(`${name}>`),
  });
  const server = await scriptedLlm(calling(['r', {}], ['r', {}], ['v', {}], ['w', {}], ['r', {}]), 'Done.');
  await (
    await openAgent({
      llm: server.llm,
      skills: [logged('r', 'read'), logged('v', 'write'), logged('w', 'write')],
    })
  ).chat({ message: 'go' });
  expect(log.join(' ')).toBe('r< r< r> r> v< v> w< w> r< r>');
});

it('runs a repeated write once, unless another came between', async () => {
  const list = ['manage_todos', { action: 'list' }];
  const server = await scriptedLlm(calling(add('a'), list), calling(add('a'), add('b'), add('a')), 'Done.');
  const agent = await openAgent({ llm: server.llm });
  const { sessionId } = await agent.chat({ message: 'note a and b' });
  expect(await todos(agent, sessionId)).toEqual(['a', 'b', 'a']);
  expect(server.requests[2].body.messages.at(-3).content).toContain('Not run again');
});

it.each([
  ['failed part-way', {}, new Error('broke'), 1],
  ['failed with no effect', {}, new SkillError('busy', { noEffect: true }), 2],
  ['is repeatable', { repeatable: true }, undefined, 2],
])('runs a repeated write that %s as often as is safe', async (_, fields, error, times) => {
  const run = vi.fn(() => error && Promise.reject(error));
  const server = await scriptedLlm(calling(['pay', {}]), calling(['pay', {}]), 'Done.');
  await (await openAgent({ llm: server.llm, skills: [{ name: 'pay', run, ...fields }] })).chat({
    message: 'pay',
  });
  expect(run).toHaveBeenCalledTimes(times);
});

it('repeats no write when a request that failed is retried', async () => {
  const replies = [calling(add('milk')), undefined, 'Noted.'];
  const server = await standIn((_, response) => {
    const reply = replies.shift();
    return reply ? completion(reply) : void response.writeHead(400).end();
  });
  const agent = await openAgent({ llm: { baseURL: server.url, model: 'm' } });
  const request = { message: 'note milk', requestId: 'r' };
  await expect(agent.chat(request)).rejects.toThrow('LLM request failed');
  const result = await agent.chat(request);
  expect(await agent.chat(request)).toEqual(result);
  expect(await todos(agent, result.sessionId)).toEqual(['milk']);
  await expect(agent.chat({ ...request, message: 'other' })).rejects.toThrow('different request');
});

it('keeps a conversation across restarts, with the same prefix and tools', async () => {
  const server = await scriptedLlm('Sunny.');
  const options = { llm: server.llm, dataDir: folder() };
  await (await openAgent(options)).chat({ message: 'weather in Paris?', sessionId: 's' });
  const restarted = await openAgent(options);
  await restarted.chat({ message: 'and Madrid?', sessionId: 's' });
  await restarted.chat({ message: 'and Madrid?', sessionId: 's' }, { name: 'other' });
  const [first, second, others] = server.requests.map(({ body }) => body);
  expect(second.messages.slice(0, 2)).toEqual([...first.messages, { role: 'assistant', content: 'Sunny.' }]);
  expect(second.tools).toEqual(first.tools);
  expect(others.messages).toHaveLength(1);
});

it('tells the model the date when a tool takes one', async () => {
  const server = await scriptedLlm('When?');
  await (await openAgent({ llm: server.llm })).chat({
    message: 'schedule a meeting',
    timeZone: 'Asia/Tokyo',
  });
  expect(server.requests[0].body.messages[0].content).toMatch(/^Today is .* in Asia\/Tokyo/);
});

it('pauses for each approval, and carries on without asking the model again', async () => {
  const run = vi.fn();
  const server = await scriptedLlm(calling(['v', {}], ['w', {}]), 'Done.');
  const agent = await openAgent({
    llm: server.llm,
    skills: ['v', 'w'].map((name) => ({ name, confirm: true, run: () => run(name) })),
  });
  const first = await agent.chat({ message: 'go' });
  const second = await agent.decide(first.approvalId, { approve: false });
  expect([first.skill, second.skill]).toEqual(['v', 'w']);
  expect((await agent.decide(second.approvalId, { approve: true })).reply).toBe('Done.');
  expect(run.mock.calls).toEqual([['w']]);
  expect(server.requests).toHaveLength(2);
  expect(server.requests[1].raw).not.toContain(first.approvalId);
});

it.each([
  ['y\n', 'ok'],
  ['', 'error'],
])('asks at the terminal, given %j', async (input, status) => {
  const { env } = await scriptedLlm(calling(['send_chat_message', { text: 'hello' }]), 'Done.');
  const { stdout, stderr } = await command(['chat', 'tell the group hello', '--json'], { env, input });
  expect(stderr).toContain('"text": "hello"');
  expect(JSON.parse(stdout).calls[0].status).toBe(status);
});
