import * as fc from 'fast-check';
import { createApp, toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { openAgent } from '../support/product.js';
import { sendEvents, standIn } from '../support/stand-ins.js';
import { TOOLS } from '../support/ways-in.js';

const FIELDS =
  `type role content name id call_id function arguments input tools tool tool_calls text signature index delta
  choices message output item response usage finish_reason content_block namespace`.split(/\s+/);
const WORDS =
  `user assistant system text function tool_use tool_result function_call thinking namespace additional_tools
  general_fallback tool_reference message_delta content_block_start response.completed`.split(/\s+/);

/** JSON made of the protocols' own words, in any arrangement. */
const { value, object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...WORDS, null, 0, true),
    tie('object'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
  object: fc.dictionary(fc.constantFrom(...FIELDS), tie('value'), { maxKeys: 8 }),
}));

it.each([
  ['/chat/completions', 'openai', 'messages'],
  ['/responses', 'responses', 'input'],
  ['/messages', 'anthropic', 'messages'],
])('leaves it to the two ends to judge odd requests and replies on %s', async (path, format, field) => {
  let replies;
  const { url } = await standIn(({ body }, response) =>
    body.stream ? sendEvents(response, replies) : replies[0],
  );
  const { request } = createApp(await openAgent({ skills: [] }), { upstream: url });
  const tools = TOOLS.map((tool) => toolDefinition(tool, format));
  const some = fc.array(value, { maxLength: 3 });
  const holds = async (messages, odd, tool_choice, stream, answers) => {
    replies = answers;
    const asked = [{ role: 'user', content: 'will it rain?' }, ...messages];
    const body = JSON.stringify({
      model: 'claude-opus-5',
      [field]: asked,
      tools: [...tools, ...odd],
      tool_choice,
      stream,
    });
    const response = await request(`/v1${path}`, { method: 'POST', body });
    expect(response.status, await response.text()).toBe(200);
  };
  const property = fc.asyncProperty(
    some,
    some,
    value,
    fc.boolean(),
    fc.array(object, { minLength: 1, maxLength: 6 }),
    holds,
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
