import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { command, openAgent } from '../support/product.js';
import { completion, standIn } from '../support/stand-ins.js';
import { seeker, sumUsage, UPSTREAMS } from '../support/upstreams/index.js';
import { TOOLS, toolNamed } from '../support/ways-in.js';

const runnable = (run) => TOOLS.map((tool) => ({ ...tool, parameters: { type: 'object' }, run }));

async function agentOn(api, behave, { llm, upstream: options, run = vi.fn(), ...rest } = {}) {
  const upstream = await UPSTREAMS[api](behave, options);
  const agent = await openAgent({
    skills: runnable(run),
    llm: { api, baseURL: `${upstream.url}/v1`, model: 'm', ...llm },
    ...rest,
  });
  return { agent, upstream, run };
}

describe.each(Object.keys(UPSTREAMS))('on %s', (api) => {
  const call = ['send_email', { to: 'sam' }];

  it.each([
    ['length', { text: 'Half an ans', finish: 'length' }],
    ['content_filter', { text: 'Well', calls: [call], finish: 'content_filter' }],
    ['max_steps', { calls: [call], finish: 'length' }],
  ])('says %s, runs no call that was cut off, and can go on', async (finishReason, reply) => {
    const { agent, run, upstream } = await agentOn(api, () => reply, { maxSteps: 2 });
    const result = await agent.chat({ message: 'send an email', sessionId: 's' });
    expect([result.finishReason, run.mock.calls]).toEqual([finishReason, []]);
    expect((await agent.trace(result.requestId)).events.at(-1).status).toBe(finishReason);
    await agent.chat({ message: 'go on', sessionId: 's' });
    expect(upstream.refusals).toEqual([]);
  });

  it.each([false, true])('adds up the usage of all steps; streamed: %s', async (isStreamed) => {
    const { agent, upstream } = await agentOn(api, seeker({ rain: toolNamed('git_push') }));
    const { finishReason, usage } = await agent.chat(
      { message: 'will it rain?' },
      undefined,
      isStreamed ? () => {} : undefined,
    );
    const reported = sumUsage(upstream.answers.map((answer) => answer.usage));
    const {
      prompt_tokens,
      completion_tokens,
      input_tokens = prompt_tokens,
      output_tokens = completion_tokens,
    } = reported;
    const inputTokens =
      input_tokens + (reported.cache_read_input_tokens ?? 0) + (reported.cache_creation_input_tokens ?? 0);
    expect([finishReason, upstream.answers.length]).toEqual(['stop', 3]);
    expect(usage).toMatchObject({
      inputTokens,
      outputTokens: output_tokens,
      totalTokens: inputTokens + output_tokens,
    });
  });
});

const adaptive = { thinking: { type: 'adaptive' } };
it.each([
  ['responses', 'gpt-5.4', {}, false],
  ['responses', 'gpt-5.4', {}, true],
  ['anthropic', 'claude-fable-5-1', adaptive, false],
  ['anthropic', 'claude-fable-5-1', adaptive, true],
  ['anthropic', 'claude-sonnet-5-5', adaptive, false],
  ['anthropic', 'claude-haiku-4-5', { thinking: { type: 'enabled', budget_tokens: 1024 } }, false],
])(
  'keeps the prefix and the thinking on %s with %s, %j, unless loading is refused: %s',
  async (api, model, parameters, refusesLoading) => {
    const wants = { rain: toolNamed('git_push'), song: toolNamed('play_music'), cab: toolNamed('set_alarm') };
    const { agent, upstream } = await agentOn(api, seeker(wants), {
      llm: { model, parameters },
      upstream: { refusesLoading },
    });
    for (const [words, { name }] of Object.entries(wants)) {
      const { calls, reply } = await agent.chat(
        { message: `a ${words}, please`, sessionId: 's' },
        undefined,
        () => {},
      );
      expect([calls.at(-1).skill, reply]).toEqual([name, 'Done.']);
    }
    expect(upstream.answers[0].view.callable.length).toBeLessThan(10);
    expect([upstream.refusals.length > 0, upstream.keptPrefix().includes(false)]).toEqual([
      refusesLoading,
      refusesLoading,
    ]);
  },
);

it('finds Anthropic by its variables, sends it none of OpenAI’s, and fails the command on a cut answer', async () => {
  const { url, requests } = await UPSTREAMS.anthropic(() => ({ text: 'Half an ans', finish: 'length' }));
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_MODEL: 'm',
    ANTHROPIC_API_KEY: 'theirs',
    OPENAI_API_KEY: 'not-for-them',
  };
  const { code, stdout, stderr } = await command(['chat', 'hello'], { env });
  expect([code, stdout.trim(), stderr]).toEqual([1, 'Half an ans', expect.stringContaining('length')]);
  expect(requests[0].headers['x-api-key']).toBe('theirs');
  expect(JSON.stringify(requests)).not.toContain('not-for-them');
});

it('stays with Chat Completions when Responses does not work either', async () => {
  const server = await standIn(({ url }, response) => {
    if (url.pathname.endsWith('/responses')) return void response.writeHead(404).end();
    if (server.requests.length > 1) return completion('ok');
    response.writeHead(400).end('{"error": {"message": "Bad reasoning_effort."}}');
  });
  const agent = await openAgent({ skills: TOOLS, llm: { baseURL: server.url, model: 'm' } });
  await expect(agent.chat({ message: 'hello' })).rejects.toThrow(/reasoning_effort.*"responses": 404/);
  expect((await agent.chat({ message: 'hello' })).reply).toBe('ok');
});

describe('a signal', () => {
  const reason = new Error('Never mind.');

  it('stops a request that has not begun', async () => {
    const { agent, run, upstream } = await agentOn('chat', () => ({ text: 'Hello.' }));
    const signal = AbortSignal.abort(reason);
    for (const begin of [
      () => agent.route({ query: 'rain', signal }),
      () => agent.dispatch({ name: 'send_email', signal }),
      () => agent.chat({ message: 'hello', signal }),
    ])
      await expect(begin()).rejects.toBe(reason);
    expect([run.mock.calls, upstream.requests]).toEqual([[], []]);
    await expect(agent.route({ query: 'rain', signal: 'stop' })).rejects.toMatchObject({
      code: 'invalid_request',
    });
  });

  it('lets a write finish, begins no other, and leaves the chat for a retry to carry on', async () => {
    const controller = new AbortController();
    const done = [];
    async function run({ to }, { signal }) {
      controller.abort(reason);
      await setTimeout(20);
      done.push([to, signal.aborted]);
    }
    const calls = ['ann', 'bob'].map((to) => ['send_email', { to }]);
    const { agent } = await agentOn('chat', ({ round }) => (round ? { text: 'Sent.' } : { calls }), { run });
    const request = { message: 'email Ann and Bob', requestId: 'r' };
    await expect(agent.chat({ ...request, signal: controller.signal })).rejects.toBe(reason);
    await vi.waitFor(async () => expect((await agent.trace('r')).events.at(-1).status).toBe('error'));
    expect(done).toEqual([['ann', false]]);
    expect((await agent.chat(request)).reply).toBe('Sent.');
    expect(done.map(([to]) => to)).toEqual(['ann', 'bob']);
  });

  it('reaches a read and the LLM', async () => {
    const stopped = [];
    let controller = new AbortController();
    const server = await standIn((_, response) => {
      response.on('close', () => stopped.push('llm'));
      controller.abort(reason);
    });
    const run = (_, { signal }) => {
      signal.addEventListener('abort', () => stopped.push('read'));
      controller.abort(reason);
    };
    const agent = await openAgent({
      skills: [{ name: 'look', effect: 'read', run }],
      llm: { baseURL: server.url, model: 'm' },
    });
    await expect(agent.dispatch({ name: 'look', signal: controller.signal })).rejects.toBe(reason);
    controller = new AbortController();
    await expect(agent.chat({ message: 'hello', signal: controller.signal })).rejects.toBe(reason);
    await vi.waitFor(() => expect(stopped).toEqual(['read', 'llm']));
  });
});
