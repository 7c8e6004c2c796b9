import Anthropic from '@anthropic-ai/sdk';
import { createAgent, createConversation } from 'skill-router';

const agent = await createAgent();
const conversation = createConversation(agent, { format: 'anthropic' });
const client = new Anthropic();
const messages: Anthropic.MessageParam[] = [{ role: 'user', content: 'What is 17 times 243?' }];

for (let step = 0; step < 8; step++) {
  const tools = await conversation.tools(messages);
  const reply = await client.messages.create({
    model: process.env.ANTHROPIC_MODEL ?? '',
    max_tokens: 1024,
    messages,
    tools,
  });
  const results = await conversation.dispatch(reply);
  messages.push({ role: 'assistant', content: reply.content }, ...results);
  if (results.length === 0) break;
}
console.log(messages.at(-1)?.content);
await agent.close();
