import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { routeToolsMiddleware } from 'skill-router/langchain';
import { z } from 'zod';
import { MY_TOOLS } from './my-tools.js';

const schema = z.object({ a: z.number().optional(), b: z.number().optional() });
const agent = createAgent({
  model: new ChatOpenAI({ model: process.env.OPENAI_MODEL }),
  tools: MY_TOOLS.map(({ name, description, run }) => tool(run, { name, description, schema })),
  middleware: [routeToolsMiddleware()],
});

const { messages } = await agent.invoke({ messages: [{ role: 'user', content: 'Multiply 17 by 243.' }] });
console.log(messages.at(-1)?.content);
