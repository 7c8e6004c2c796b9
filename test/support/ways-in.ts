import { createOpenAI } from '@ai-sdk/openai';
import { ChatOpenAI } from '@langchain/openai';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { generateText, jsonSchema, stepCountIs } from 'ai';
import { createAgent as createLangChainAgent, tool } from 'langchain';
import OpenAI from 'openai';
import { createApp, createConversation } from 'skill-router';
import { onTestFinished } from 'vitest';
import { routeTools } from '../../dist/ai-sdk.js';
import { routeToolsMiddleware } from '../../dist/langchain.js';
import { GIT, lookalikes, OFFICE } from './catalogs.js';
import { CLIENTS } from './clients.js';
import { openAgent } from './product.js';
import { SEARCH, UPSTREAMS } from './upstreams/index.js';

export const TOOLS = [...OFFICE, ...GIT, ...lookalikes(10)];
export const toolNamed = (name) => TOOLS.find((one) => one.name === name);

const schema = { type: 'object', properties: {} };
const user = (content) => ({ role: 'user', content });

export const aiSdkTools = (tools) =>
  Object.fromEntries(
    tools.map(({ name, description }) => [
      name,
      { description, inputSchema: jsonSchema(schema), execute: () => 'ok' },
    ]),
  );
export const aiSdkModel = (url) => createOpenAI({ baseURL: `${url}/v1`, apiKey: 'none' }).chat('m');

export const langChainAgent = (url, tools, middleware, systemPrompt) =>
  createLangChainAgent({
    model: new ChatOpenAI({ model: 'm', apiKey: 'none', configuration: { baseURL: `${url}/v1` } }),
    tools: tools.map(({ name, description }) => tool(() => 'ok', { name, description, schema })),
    middleware: [middleware],
    systemPrompt,
  });

const proxy = (protocol) => ({
  protocol,
  via: 'proxy',
  bringsTools: true,
  open: ({ send, tools, system }) => CLIENTS[protocol]({ fetch: send, model: 'm', tools, system }).say,
});

const chat = (protocol) => ({
  protocol,
  via: 'chat',
  open:
    ({ agent, caller }) =>
    (message) =>
      agent.chat({ message, sessionId: 'one' }, caller),
});

/** A host's model sees what its searches have found, and starts each task with one. */
async function mcpHost({ send, behave }) {
  const client = new Client({ name: 'host', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch: send }));
  onTestFinished(() => client.close());
  const callable = new Set([SEARCH]);
  async function search(query) {
    const { content } = await client.callTool({ name: 'search_skills', arguments: { query } });
    for (const { name } of JSON.parse(content[0].text).skills) callable.add(name);
  }
  return async (lastUserText) => {
    await search(lastUserText);
    for (const calledSinceUser = []; ;) {
      const [name, args] =
        behave({ callable: [...callable], lastUserText, calledSinceUser }).calls?.[0] ?? [];
      if (!name) return;
      calledSinceUser.push(name);
      await (name === SEARCH
        ? search(args.request)
        : client.callTool({ name: 'call_read_skill', arguments: { name } }));
    }
  };
}

/** Every way in. `open` starts a conversation, and gives the function that sends it a user's message. */
export const WAYS_IN = {
  'chat on Chat Completions': chat('chat'),
  'chat on Responses': chat('responses'),
  'chat on Anthropic': chat('anthropic'),
  'the proxy for Chat Completions': proxy('chat'),
  'the proxy for Responses': proxy('responses'),
  'the proxy for Anthropic': proxy('anthropic'),
  'a loop of your own': {
    via: 'adapter',
    open({ agent, caller, url, system }) {
      const conversation = createConversation(agent, { caller });
      const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'none' }).chat;
      const messages = system ? [{ role: 'system', content: system }] : [];
      return async (text) => {
        messages.push(user(text));
        while (messages.at(-1).role !== 'assistant') {
          const reply = await completions.create({
            model: 'm',
            messages,
            tools: await conversation.tools(messages),
          });
          messages.push(reply.choices[0].message, ...(await conversation.dispatch(reply)));
        }
      };
    },
  },
  'the AI SDK': {
    via: 'adapter',
    bringsTools: true,
    open({ agent, caller, url, tools, system }) {
      const messages = [];
      return async (text) => {
        messages.push(user(text));
        const routed = await routeTools(aiSdkTools(tools), { agent, caller });
        const { responseMessages } = await generateText({
          ...routed,
          model: aiSdkModel(url),
          instructions: system,
          messages,
          stopWhen: stepCountIs(8),
        });
        messages.push(...responseMessages);
      };
    },
  },
  LangChain: {
    via: 'adapter',
    bringsTools: true,
    open({ agent, caller, url, tools, system }) {
      const running = langChainAgent(url, tools, routeToolsMiddleware({ agent, caller }), system);
      let messages = [];
      return async (text) => {
        ({ messages } = await running.invoke({ messages: [...messages, user(text)] }));
      };
    },
  },
  'the MCP server': { via: 'mcp', open: mcpHost },
};

/** An agent with one way in to it, and `behave` as the model. `seen` has what the model could call at each step. */
export async function enter(way, behave, { tools = TOOLS, system, permissions = [], ...options } = {}) {
  const seen = [];
  const watched = (view) => {
    seen.push(view.callable);
    return behave(view);
  };
  const { protocol = 'chat' } = way;
  const upstream = await UPSTREAMS[protocol](watched);
  const { url } = upstream;
  const agent = await openAgent({
    skills: tools.map((skill) => ({ ...skill, effect: 'read', run: () => 'ok' })),
    llm: { api: protocol, baseURL: `${url}/v1`, model: 'm' },
    instructions: system,
    ...options,
  });
  const caller = { name: 'ann', permissions };
  const app = createApp(agent, {
    upstream: `${url}/v1`,
    keys: [{ ...caller, key: 'anns-key', operator: true }],
  });
  const send = async (path, init = {}) => {
    const headers = new Headers(init.headers);
    headers.set('x-skill-router-key', 'anns-key');
    return app.request(path, { ...init, headers });
  };
  const say = await way.open({ agent, caller, send, url, tools, system, behave: watched });
  return { agent, caller, send, say, seen, upstream };
}
