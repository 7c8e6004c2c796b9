import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent as createLangChainAgent, tool } from 'langchain';
import { createApp, toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { routeToolsMiddleware } from '../../dist/langchain.js';
import { partsOf } from '../../src/application/parts.js';
import { Expansions } from '../../src/search/expansions.js';
import { GIT, OFFICE } from '../support/catalogs.js';
import { exampleOf, exampleWriter } from '../support/example-writer.js';
import { folder, writeFiles } from '../support/files.js';
import {
  CLI,
  command,
  eventually,
  names,
  openAgent,
  openRouter,
  startNode,
  startService,
} from '../support/product.js';
import { scriptedLlm } from '../support/stand-ins.js';

const FILE = 'skill-router.examples.yaml';
const FEW = OFFICE.slice(0, 4);
const textIn = (cwd, file = FILE) => readFileSync(join(cwd, file), 'utf8');
const entriesIn = (cwd, file = FILE) => parse(textIn(cwd, file));
const expand = (cwd, { env = {} }, ...args) => command(['reindex', '--expand', ...args], { cwd, env });
const namesOf = (skills) => skills.map(({ name }) => name).sort();
const allAsked = (llm) =>
  llm
    .take()
    .flatMap((asked) => asked.names)
    .sort();
/** A request that is, word for word, a skill's example puts that skill first, whatever the scores. */
const isExample = async (router, query) => {
  const [{ name, evidence }] = (await router.route({ query, explain: true })).candidates;
  return evidence.named ? name : undefined;
};

it('says what it will take, asks about look-alikes together, and writes a file that routing uses', async () => {
  const llm = await exampleWriter();
  const own = (count) => Array.from({ length: count }, (_, at) => `request number ${at} of ${count}`);
  const mixed = OFFICE.slice(0, 10).flatMap((skill, at) => [...GIT.slice(at, at + 1), skill]);
  const skills = [
    ...mixed.slice(0, -1),
    { ...OFFICE[9], examples: own(2) },
    { ...OFFICE[10], examples: own(4) },
  ];
  const cwd = folder({ 'team/tools.json': skills, 'team/config.yaml': 'skills: tools.json' });
  const config = ['--config', 'team/config.yaml'];

  const { expand: plan } = JSON.parse((await expand(cwd, llm, ...config, '--dry-run', '--json')).stdout);
  expect([plan.skills.length, plan.requests, llm.take()]).toEqual([16, 2, []]);
  expect(existsSync(join(cwd, 'team', FILE))).toBe(false);

  expect((await expand(cwd, llm, ...config)).stderr).toContain('16 skills in 2 requests');
  const together = llm.take().map((asked) => asked.names.filter((name) => name.startsWith('git_')).length);
  expect(Math.max(...together)).toBeGreaterThanOrEqual(5);
  expect(Object.keys(entriesIn(cwd, `team/${FILE}`))).toEqual(namesOf(mixed));

  const query = `${exampleOf('set_alarm')}: post to #ops`;
  const examplesFile = join(cwd, 'team', FILE);
  expect(await isExample(await openRouter({ skills, indexDir: join(cwd, 'index') }), query)).toBe(
    'set_alarm',
  );
  expect(await isExample(await openAgent({ skills, examplesFile }), query)).toBe('set_alarm');
  rmSync(join(cwd, 'index'), { recursive: true });
  const routed = await command(['route', query, '--json', ...config], { cwd });
  expect(names(JSON.parse(routed.stdout))[0]).toBe('set_alarm');
});

it('keeps edits, absent skills and stale examples, and asks only for a new language or a refresh', async () => {
  const llm = await exampleWriter();
  const cwd = folder({ 'tools.json': FEW, 'skill-router.yaml': 'skills: .' });
  await expand(cwd, llm);
  llm.take();
  const edited = textIn(cwd)
    .replace('send_email:\n', '# Checked by Ann\nsend_email:\n')
    .replace(`- ${exampleOf('send_email')}\n`, '- drop a line to #sales\n')
    .replace(`- ${exampleOf('get_weather')}\n`, `- ${exampleOf('get_weather')} # good\n`)
    .replaceAll('\n', '\r\n');
  const changed = FEW.slice(0, 2).map((skill) => ({
    ...skill,
    description: `${skill.description} Quickly.`,
  }));
  writeFiles(cwd, { [FILE]: edited, 'tools.json': [...changed, FEW[2]] });

  const { stderr } = await expand(cwd, {});
  expect(stderr).toMatch(/stale.*get_weather, send_email/);
  expect(stderr).not.toContain(FILE);
  expect(textIn(cwd)).toBe(edited);

  writeFiles(cwd, { 'skill-router.yaml': 'skills: .\nlanguages: [en, ES]' });
  await expand(cwd, llm);
  expect(llm.take()).toMatchObject([{ language: 'es', names: { length: 3 } }]);
  expect(
    textIn(cwd)
      .split('\r\n')
      .filter((line) => !/ es[ :]/.test(line)),
  ).toEqual(edited.split('\r\n'));

  await expand(cwd, llm, '--refresh');
  expect(llm.take()).toMatchObject([{ language: 'en', names: { length: 2 }, others: ['create_issue'] }]);
  const pair = (...args) => [exampleOf(...args), `${exampleOf(...args)}: post to #ops`];
  expect(entriesIn(cwd)).toMatchObject({
    get_weather: {
      examples: [exampleOf('get_weather'), ...pair('get_weather', 'es'), ...pair('get_weather', 'en', 2)],
    },
    translate_text: { examples: pair('translate_text') },
  });
  const router = await openRouter({ skills: changed, examplesFile: join(cwd, FILE) });
  expect(await isExample(router, 'drop a line to #sales')).toBe('send_email');

  expect((await expand(cwd, llm, '--refresh', 'create_issue')).stderr).not.toContain('stale');
  expect(allAsked(llm)).toEqual(['create_issue', 'create_issue']);
});

it('counts the examples that people put in the file, in their language', async () => {
  const llm = await exampleWriter();
  const cwd = folder({
    'skills/tools.json': FEW.slice(0, 1),
    [FILE]: 'get_weather:\n  examples: [will it rain, is it cold out, do I need a coat, how hot is it]',
  });
  for (const _ of [1, 2]) await expand(cwd, llm, '--languages', 'en,es');
  expect(llm.take()).toMatchObject([{ language: 'es' }]);
  expect(entriesIn(cwd).get_weather.examples).toHaveLength(6);
});

it('takes what is whole in a spoiled reply, and asks again for the rest alone', async () => {
  const llm = await exampleWriter((reply, { names }) =>
    names.length === 4
      ? `Here {you} go:\n\`\`\`json\n{"made_up": ["a request"], ${reply.slice(1, -20)}`
      : '```json\n["only a list",]\n```',
  );
  const cwd = folder({ 'skills/tools.json': FEW });
  expect((await expand(cwd, llm)).code).toBe(0);
  const [first, second, ...more] = llm.take();
  expect([second.names, more]).toEqual([first.names.slice(3), []]);
  expect(Object.keys(entriesIn(cwd))).toEqual(namesOf(FEW));
  expect(entriesIn(cwd)[second.names[0]].examples).toEqual(['only a list']);
});

it.each(['fails', 'is killed'])('keeps what it has when the run %s', async (ending) => {
  const llm = await exampleWriter((reply, { names }, response) => {
    if (names.length === 8) return reply;
    if (ending === 'fails') response.writeHead(400).end('{"error": {"message": "no credit"}}');
    return undefined;
  });
  const cwd = folder({ 'skills/tools.json': OFFICE });
  const { child, exited } = startNode([CLI, 'reindex', '--expand'], { cwd, env: llm.env });
  await eventually(() => expect(Object.keys(entriesIn(cwd))).toHaveLength(8));
  if (ending === 'fails')
    expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining('no credit') });
  child.kill('SIGKILL');
  await exited;

  const next = await exampleWriter();
  await expand(cwd, next);
  expect([allAsked(next).length, Object.keys(entriesIn(cwd))]).toEqual([4, namesOf(OFFICE)]);
});

it('refuses a broken file, an unknown language and a flag that needs --expand, and spends nothing', async () => {
  const llm = await exampleWriter();
  const broken = 'get_weather:\n  examples:\n    - note: this is no text\n';
  const cwd = folder({ 'skills/tools.json': FEW, 'mine.yaml': broken });
  expect(await expand(cwd, llm, '--examples-file', 'mine.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('mine.yaml:3'),
  });
  expect((await expand(cwd, llm, '--languages', 'en,klingonese')).stderr).toContain('"klingonese"');
  expect((await command(['reindex', '--refresh'], { cwd, env: llm.env })).stderr).toContain('needs --expand');
  expect([textIn(cwd, 'mine.yaml'), llm.take()]).toEqual([broken, []]);
});

it('uses what version 0.1 kept in the index folder, and moves it whole without the LLM', async () => {
  const keyOf = ({ name, description, parameters }) =>
    createHash('sha256')
      .update(JSON.stringify([name, description, parameters]))
      .digest('hex')
      .slice(0, 24);
  const eight = (name) => Array.from({ length: 8 }, (_, at) => exampleOf(name, 'en', at));
  const saved = OFFICE.slice(0, 5).map((skill) => [keyOf(skill), eight(skill.name)]);
  const cwd = folder({ 'skills/tools.json': FEW, 'index/expansions.json': saved });
  const lastOfWeather = async () =>
    isExample(await openRouter({ skills: FEW, indexDir: join(cwd, 'index') }), eight('get_weather')[7]);
  expect(await lastOfWeather()).toBe('get_weather');

  expect((await expand(cwd, {}, '--languages', 'en')).code).toBe(0);
  for (const { name } of FEW) expect(entriesIn(cwd)[name].examples).toEqual(eight(name));
  expect(JSON.parse(textIn(cwd, 'index/expansions.json'))).toEqual(saved.slice(4));
  expect(await lastOfWeather()).toBe('get_weather');
});

it('reaches a running service, and each caller’s tools in the proxy', async () => {
  const upstream = await scriptedLlm('ok');
  const llm = await exampleWriter();
  const cwd = folder({
    'skills/tools.json': GIT,
    'skill-router.yaml': 'keys: { ann: { env: ANN }, bob: { env: BOB } }',
  });
  const service = await startService(['--upstream', upstream.url, '--min-tools', '3'], {
    cwd,
    env: { ANN: 'ann-key', BOB: 'bob-key' },
  });
  const firstOffered = async (key, content, skills = OFFICE) => {
    const tools = skills.map((skill) => toolDefinition(skill, 'openai'));
    const body = { model: 'm', tools, messages: [{ role: 'user', content }] };
    await service.post('/v1/chat/completions', body, { 'x-skill-router-key': key });
    const offered = upstream.offered(upstream.requests.length - 1);
    expect(offered).toContain('general_fallback');
    return offered[0];
  };
  await eventually(() => firstOffered('ann-key', 'a private question'));
  await eventually(() => firstOffered('bob-key', 'a private question', OFFICE.slice(0, 8)));
  const { proxiedTools } = partsOf(await openAgent({ skills: [], dataDir: join(cwd, '.skill-router') }));
  await eventually(async () => expect(await proxiedTools.list()).toHaveLength(2));
  expect(JSON.stringify(await proxiedTools.list())).not.toContain('private');

  await expand(cwd, llm);
  expect(
    llm
      .take()
      .map((asked) => asked.names.length)
      .sort(),
  ).toEqual([4, 6, 8, 8]);
  await eventually(() => expect(service.output.stderr).toContain('Reloaded'));
  const routed = await service.post(
    '/route',
    { query: exampleOf('git_log') },
    { authorization: 'Bearer ann-key' },
  );
  expect(names(routed.body)[0]).toBe('git_log');
  await eventually(async () =>
    expect(await firstOffered('ann-key', exampleOf('order_taxi'))).toBe('order_taxi'),
  );
  expect(entriesIn(cwd)['proxy/bob/order_taxi']).toBeUndefined();

  const rain = 'will it rain in Oslo?';
  writeFiles(cwd, { [FILE]: `proxy/ann/order_taxi:\n  examples: ["${rain}"]` });
  await command(['reindex'], { cwd });
  await eventually(() => expect(service.output.stderr).toMatch(/Reloaded.*Reloaded/s));
  await eventually(async () => expect(await firstOffered('ann-key', rain)).toBe('order_taxi'));
  await eventually(async () => expect(await firstOffered('bob-key', rain)).toBe('get_weather'));
  const lookalike = { name: 'proxy/ann/order_taxi', description: 'Converts a file to PDF.' };
  const expansions = await Expansions.read({ examplesFile: join(cwd, FILE) });
  expect(expansions.of(lookalike, 'bob')).toEqual([]);
});

it('bounds what is recorded of a caller’s tools, and keeps no choices of theirs', async () => {
  const upstream = await scriptedLlm('ok');
  const agent = await openAgent({ skills: [] });
  const { proxiedTools } = partsOf(agent);
  const many = (count, description) =>
    Array.from({ length: count }, (_, at) => ({ name: `t${at}`, description }));
  await proxiedTools.add('local', many(2500, 'Short.'));
  await proxiedTools.add('wordy', many(2000, 'Long. '.repeat(250)));

  const parameters = { type: 'object', properties: { to: { type: 'string', enum: ['ann@example.com'] } } };
  const tools = FEW.map((skill) => toolDefinition({ ...skill, parameters }, 'openai'));
  await createApp(agent, { upstream: upstream.url, minTools: 3 }).request('/v1/chat/completions', {
    method: 'POST',
    body: JSON.stringify({ tools, messages: [{ role: 'user', content: 'hello' }] }),
  });
  await eventually(async () => expect((await proxiedTools.list())[0].tools[0].name).toBe('get_weather'));
  const [local, wordy] = await proxiedTools.list();
  expect(local.tools).toHaveLength(2000);
  expect(JSON.stringify(local)).not.toContain('example.com');
  expect(JSON.stringify(wordy.tools).length).toBeLessThanOrEqual(2 * 2 ** 20);
});

it('gives the file to the LangChain middleware, and keeps the old examples if it breaks', async () => {
  const query = 'will it rain in Oslo?';
  const cwd = folder({ 'mine.yaml': `order_taxi:\n  examples:\n    - ${query}` });
  const examplesFile = join(cwd, 'mine.yaml');
  const { llm, offered } = await scriptedLlm('ok');
  await createLangChainAgent({
    model: new ChatOpenAI({ model: 'm', apiKey: 'none', configuration: { baseURL: llm.baseURL } }),
    tools: OFFICE.map((skill) => tool(() => '', { ...skill, schema: { type: 'object', properties: {} } })),
    middleware: [routeToolsMiddleware({ examplesFile, minTools: 3 })],
  }).invoke({ messages: [{ role: 'user', content: query }] });
  expect(offered(0)[0]).toBe('order_taxi');

  const agent = await openAgent({ skills: OFFICE, examplesFile });
  writeFiles(cwd, { 'mine.yaml': 'order_taxi: [' });
  await expect(agent.reload()).rejects.toThrow('mine.yaml:1');
  await agent.teach({ query: 'wake me', skill: 'set_alarm' });
  expect(await isExample(agent, query)).toBe('order_taxi');
});

it('is suggested by lint, which still passes', async () => {
  const description =
    'Sums up the sales of one region. Use for revenue questions about a period. Not for stock levels. Returns the total and its trend.';
  const cwd = folder({ 'skills/tools.json': [{ name: 'get_sales_summary', description }] });
  const suggesting = { code: 0, stderr: expect.stringContaining('reindex --expand') };
  expect(await command(['lint'], { cwd })).toMatchObject(suggesting);
  await expand(cwd, await exampleWriter());
  expect(await command(['lint'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('--expand'),
  });
});
