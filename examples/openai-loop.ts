import OpenAI from 'openai';
import { createAgent, createConversation } from 'skill-router';

const agent = await createAgent();
const conversation = createConversation(agent);
const client = new OpenAI();
const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: 'What is 17 times 243?' }];

for (let step = 0; step < 8; step++) {
  const tools = await conversation.tools(messages);
  const { choices } = await client.chat.completions.create({
    model: process.env.OPENAI_MODEL ?? '',
    messages,
    tools,
  });
  const results = await conversation.dispatch(choices[0]);
  messages.push(choices[0].message, ...results);
  if (results.length === 0) break;
}
console.log(messages.at(-1)?.content);
await agent.close();
