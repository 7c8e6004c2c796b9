import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';
import * as agents from '@openai/agents';
import * as ai from 'ai';
import * as langchain from 'langchain';
import { OpenAI } from 'openai';
import { createAgent, createApp } from 'skill-router';
import { afterAll, describe, expect, it } from 'vitest';
import { GIT, lookalikes, OFFICE } from '../support/catalogs.js';
import { lastingFolder } from '../support/files.js';
import { SEARCH, seeker, UPSTREAMS } from '../support/upstreams/index.js';

// LangChain's tracing is off already: vitest.config.ts empties its variables.
agents.setTracingDisabled(true);
agents.setTraceProcessors([]);

const agent = await createAgent({ skills: [], dataDir: lastingFolder(), logLevel: 'silent' });
afterAll(() => agent.close());

const TOOLS = [...OFFICE, ...GIT, ...lookalikes(22)];
const REFUND = { name: 'refund_payment', description: 'Refund a payment.' };
const NO_ARGUMENTS = { type: 'object', properties: {}, required: [], additionalProperties: false };

/** The first and the last want a tool that their words do not suggest, so the model has to search. */
const TURNS = {
  'Will it rain in Oslo?': 'git_push',
  'Translate this text into French.': 'translate_text',
  'Play a song by Nina Simone.': 'track_parcel',
};
const QUESTIONS = Object.keys(TURNS);
const MISLEADING = [QUESTIONS[0], QUESTIONS.at(-1)];
const findTools = seeker(
  Object.fromEntries(QUESTIONS.map((words) => [words, TOOLS.find(({ name }) => name === TURNS[words])])),
);

/** A framework's settings for going through the proxy, and what is to be checked afterwards. */
async function setUp(protocol, stream, behave = findTools) {
  const upstream = await UPSTREAMS[protocol](behave);
  const app = createApp(agent, { upstream: `${upstream.url}/v1` });
  const [ran, received] = [[], []];
  const fetch = async (url, init) => {
    const response = await app.request(String(url), init);
    received.push(await response.clone().text());
    return response;
  };
  const run = (name) => async () => `Result ${ran.push(name)}.`;

  function check({ texts, tools = Object.values(TURNS), prefixChanges }) {
    expect(upstream.refusals.map(({ message }) => message)).toEqual([]);
    expect(upstream.requests.filter(({ body }) => Boolean(body.stream) !== stream)).toEqual([]);
    expect(ran).toEqual(tools);
    expect(texts).toEqual(tools.map(() => 'Done.'));
    const searches = upstream.answers.filter(({ calls }) => calls[0]?.[0] === SEARCH);
    expect(searches.map(({ view }) => view.lastUserText)).toEqual(expect.arrayContaining(MISLEADING));
    expect(received.join()).not.toContain(SEARCH);
    if (prefixChanges !== undefined)
      expect(upstream.keptPrefix().filter((isKept) => !isKept)).toHaveLength(prefixChanges);
  }
  return { connection: { baseURL: 'http://127.0.0.1/v1', apiKey: 'none', fetch }, run, check };
}

const system = 'You are a helpful assistant.';

describe.each([false, true])('stream: %s', (stream) => {
  it.each([
    ['responses', {}],
    ['responses', { store: false }],
    ['responses', { chained: true }],
    ['chat', {}],
  ])('the OpenAI Agents SDK hands off and back, on %s %j', async (protocol, { chained, store }) => {
    const findRefund = seeker({ money: REFUND });
    const { connection, run, check } = await setUp(protocol, stream, (view) => {
      const wantsRefund = view.lastUserText.includes('money');
      const handoff = wantsRefund ? 'transfer_to_Billing' : 'transfer_to_Desk';
      if (view.callable.includes(handoff)) return { calls: [[handoff, {}]], thinks: true };
      return wantsRefund ? findRefund(view) : findTools(view);
    });
    const Model = protocol === 'chat' ? agents.OpenAIChatCompletionsModel : agents.OpenAIResponsesModel;
    const agentWith = (name, tools) =>
      new agents.Agent({
        name,
        instructions: `${system} You work at ${name}.`,
        model: new Model(new OpenAI(connection), 'gpt-5.4'),
        modelSettings: { reasoning: { effort: 'low' }, store },
        tools: tools.map((one) => agents.tool({ ...one, parameters: NO_ARGUMENTS, execute: run(one.name) })),
      });
    const [desk, billing] = [agentWith('Desk', TOOLS), agentWith('Billing', [REFUND])];
    desk.handoffs.push(billing);
    billing.handoffs.push(desk);

    const texts = [];
    let last = { lastAgent: desk, history: [] };
    for (const content of QUESTIONS.toSpliced(2, 0, 'I want my money back.')) {
      const input = [...(chained ? [] : last.history), { role: 'user', content }];
      const previousResponseId = chained && last.lastResponseId;
      last = await agents.run(last.lastAgent, input, { stream, previousResponseId });
      await last.completed;
      texts.push(last.finalOutput);
    }
    // Each handoff changes the instructions and the tools, with or without a proxy.
    const prefixChanges = protocol === 'responses' ? 2 : undefined;
    check({ texts, tools: Object.values(TURNS).toSpliced(2, 0, REFUND.name), prefixChanges });
  });

  const adaptive = { type: 'adaptive' };

  it.each([
    ['chat', 'gpt-4o', {}],
    ['responses', 'gpt-5.4', {}],
    ['responses', 'gpt-5.4', { store: false }],
    ['anthropic', 'claude-opus-4-8', { thinking: adaptive }],
    ['anthropic', 'claude-sonnet-5', { thinking: adaptive }],
    ['anthropic', 'claude-haiku-4-5', { thinking: { type: 'enabled', budgetTokens: 1024 } }],
  ])('the AI SDK finds hidden tools, on %s with %s %j', async (protocol, name, options) => {
    const { connection, run, check } = await setUp(protocol, stream);
    const model =
      protocol === 'anthropic' ? createAnthropic(connection)(name) : createOpenAI(connection)[protocol](name);
    const inputSchema = ai.jsonSchema(NO_ARGUMENTS);
    const tools = Object.fromEntries(
      TOOLS.map(({ name, description }) => [name, ai.tool({ description, inputSchema, execute: run(name) })]),
    );

    const [texts, messages] = [[], []];
    for (const content of QUESTIONS) {
      messages.push({ role: 'user', content });
      const result = await (stream ? ai.streamText : ai.generateText)({
        model,
        instructions: system,
        messages,
        tools,
        stopWhen: ai.stepCountIs(4),
        providerOptions: { openai: options, anthropic: options },
      });
      texts.push(await result.text);
      messages.push(...(await result.responseMessages));
    }
    check({ texts, prefixChanges: protocol === 'chat' ? undefined : 0 });
  });

  it.each([
    ['chat', 'gpt-4o', {}],
    ['responses', 'gpt-5.4', {}],
    ['responses', 'gpt-5.4', { zdrEnabled: true }],
    ['anthropic', 'claude-opus-4-8', { thinking: adaptive }],
    ['anthropic', 'claude-sonnet-5', { thinking: adaptive }],
    ['anthropic', 'claude-haiku-4-5', { thinking: { type: 'enabled', budget_tokens: 1024 } }],
  ])('LangChain finds hidden tools, on %s with %s %j', async (protocol, name, options) => {
    const { connection, run, check } = await setUp(protocol, stream);
    const { apiKey, fetch } = connection;
    const settings = { model: name, apiKey, maxRetries: 0, ...options };
    const model =
      protocol === 'anthropic'
        ? new ChatAnthropic({ ...settings, anthropicApiUrl: 'http://127.0.0.1', clientOptions: { fetch } })
        : new ChatOpenAI({
            ...settings,
            useResponsesApi: protocol === 'responses',
            configuration: connection,
          });
    const tools = TOOLS.map((one) => langchain.tool(run(one.name), { ...one, schema: NO_ARGUMENTS }));
    const graph = langchain.createAgent({ model, tools, systemPrompt: system });

    const texts = [];
    let messages = [];
    for (const content of QUESTIONS) {
      // With the model's own `streaming` option, LangChain would download a tokenizer.
      const streamMode = stream ? ['values', 'messages'] : ['values'];
      const events = await graph.stream(
        { messages: [...messages, { role: 'user', content }] },
        { streamMode },
      );
      for await (const [mode, state] of events) if (mode === 'values') ({ messages } = state);
      texts.push(messages.at(-1).text);
    }
    check({ texts, prefixChanges: protocol === 'chat' ? undefined : 0 });
  });
});
