import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, tool } from 'ai';
import { routeTools } from 'skill-router/ai-sdk';
import { z } from 'zod';
import { MY_TOOLS } from './my-tools.js';

const inputSchema = z.object({ a: z.number().optional(), b: z.number().optional() });
const tools = Object.fromEntries(
  MY_TOOLS.map(({ name, description, run }) => [name, tool({ description, inputSchema, execute: run })]),
);

const { text } = await generateText({
  model: createOpenAI().chat(process.env.OPENAI_MODEL ?? ''),
  prompt: 'Multiply 17 by 243.',
  stopWhen: stepCountIs(8),
  ...(await routeTools(tools)),
});
console.log(text);
