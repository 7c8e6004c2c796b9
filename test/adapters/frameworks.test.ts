import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { generateText, stepCountIs, toolSearch } from 'ai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { routeTools, searchTools } from '../../dist/ai-sdk.js';
import { routeToolsMiddleware } from '../../dist/langchain.js';
import { lookalikes } from '../support/catalogs.js';
import { countingModel } from '../support/counting-model.js';
import { folder } from '../support/files.js';
import { SEARCH, seeker, UPSTREAMS } from '../support/upstreams/index.js';
import { aiSdkModel, aiSdkTools, langChainAgent, TOOLS, toolNamed } from '../support/ways-in.js';

const RAIN = 'will it rain in Oslo?';
const step = { messages: [{ role: 'user', content: RAIN }] };
const closing = (adapter) => {
  onTestFinished(() => adapter.close());
  return adapter;
};
const namesOf = (tools) => tools.map(({ name }) => name);

describe('the AI SDK', () => {
  it.each([2, 20])('never offers or finds a tool outside %i activeTools', async (count) => {
    const { url, answers } = await UPSTREAMS.chat((view) =>
      view.round < 2 ? seeker({ rain: toolNamed('get_weather') })(view) : { text: 'No.' },
    );
    const activeTools = namesOf(TOOLS.slice(-count));
    const routed = closing(await routeTools(aiSdkTools(TOOLS), { activeTools }));
    await generateText({ model: aiSdkModel(url), prompt: RAIN, stopWhen: stepCountIs(5), ...routed });
    const offered = new Set(answers.flatMap(({ view }) => view.callable));
    expect([...offered.difference(new Set(activeTools))]).toEqual(count > 16 ? [SEARCH] : []);
  });

  it('keeps a forced tool and one that ends the run, and takes overrides without an agent', async () => {
    const tools = aiSdkTools([...TOOLS, { name: 'hand_in' }]);
    delete tools.hand_in.execute;
    const root = folder({ 'o.yaml': 'get_weather: {disabled: true}' });
    const options = {
      toolChoice: { type: 'tool', toolName: 'git_log' },
      always: 'set_*',
      overrides: join(root, 'o.yaml'),
      indexDir: join(root, 'index'),
    };
    const { activeTools } = await closing(await routeTools(tools, options)).prepareStep(step);
    expect(activeTools).toEqual(expect.arrayContaining(['hand_in', 'git_log', 'set_alarm']));
    expect(activeTools).not.toContain('get_weather');
    expect(existsSync(options.indexDir) && readdirSync(options.indexDir).join()).toContain('.vectors');
  });

  it('shares a model among adapters, until the last is closed', async () => {
    const { model, embedded } = countingModel();
    const open = () => routeTools(aiSdkTools(TOOLS), { model });
    const first = await open();
    const once = embedded.texts;
    const second = await open();
    await first.close();
    await expect(first.prepareStep(step)).rejects.toMatchObject({ code: 'closed' });
    expect((await second.prepareStep(step)).activeTools).toContain(SEARCH);
    expect(embedded.texts).toBe(once);
    await second.close();
    closing(await open());
    expect(embedded.texts).toBe(2 * once);
  });

  it('is the search behind toolSearch', async () => {
    const replies = [{ calls: [['search', { query: 'I need a lift to the airport' }]] }, { text: 'Done.' }];
    const { url, answers } = await UPSTREAMS.chat(({ round }) => replies[round]);
    const tools = aiSdkTools(TOOLS);
    for (const tool of Object.values(tools)) tool.deferLoading = true;
    const search = toolSearch({ search: closing(searchTools({ tools })) });
    await generateText({
      model: aiSdkModel(url),
      prompt: RAIN,
      stopWhen: stepCountIs(3),
      tools: { ...tools, search },
    });
    expect(answers.map(({ view }) => view.callable.includes('order_taxi'))).toEqual([false, true]);
  });
});

it('keeps overlapping runs apart, with one middleware on agents that have different tools', async () => {
  const middleware = closing(routeToolsMiddleware());
  const runs = [
    [TOOLS, toolNamed('git_push')],
    [TOOLS, toolNamed('set_alarm')],
    [lookalikes(40).slice(10), lookalikes(40).at(-1)],
  ].map(async ([tools, wanted]) => {
    const { url, answers } = await UPSTREAMS.chat(seeker({ rain: wanted }));
    await langChainAgent(url, tools, middleware).invoke(step);
    expect(answers.map(({ calls }) => calls[0]?.[0])).toEqual([SEARCH, wanted.name, undefined]);
    expect(answers[1].body.messages.at(-1).content).toContain(wanted.name);
    return answers.at(-1).view.callable;
  });
  const [first, second] = await Promise.all(runs);
  expect([first.includes('set_alarm'), second.includes('git_push')]).toEqual([false, false]);
});
