import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readCases } from '../../src/quality/cases.js';
import { OFFICE } from '../support/catalogs.js';
import { folder, writeFiles } from '../support/files.js';
import { BUNDLED, command, openAgent } from '../support/product.js';
import { calling, completion, scriptedLlm, standIn } from '../support/stand-ins.js';

const json = async (args, options) => {
  const { stdout, code } = await command([...args, '--json'], options);
  return { code, ...JSON.parse(stdout) };
};

it.each([
  'query,expected\n"rain, or sun?","a, b"\nhello,\n',
  '\ufeffMy cases;;\r\n\r\nExpected;Notes;Query\r\n"a;b";x;rain, or sun?\r\n;;\r\n;;hello',
  'Query\tExpected\rrain, or sun?\ta|b\rhello',
])('reads a spreadsheet saved as %j', async (text) => {
  expect(await readCases(join(folder({ 'c.csv': text }), 'c.csv'))).toMatchObject([
    { query: 'rain, or sun?', expected: ['a', 'b'] },
    { query: 'hello', expected: [] },
  ]);
});

it('shows a miss, why it missed, and that an override fixed it and broke nothing', async () => {
  const jargon = 'send a message to book a taxi and a flight';
  const cwd = folder({
    'skills/tools.json': OFFICE,
    'cases.csv': `query,expected\n${jargon},resize_image\nwill it rain,GET_WEATHER`,
  });
  const before = await json(['eval', 'cases.csv', '--save', 'base.json', '--min-recall', '0.9'], { cwd });
  expect(before).toMatchObject({
    code: 1,
    recall: 0.5,
    misses: [{ query: jargon }],
    confusions: [{ expected: 'resize_image' }],
  });
  const { expected } = await json(['route', jargon, '--expect', 'resize_image'], { cwd });
  expect(expected).toMatchObject({
    isOffered: false,
    reasons: expect.arrayContaining(['It shares no word with the request.']),
  });

  writeFiles(cwd, {
    'skill-router.yaml': 'overrides: o.yaml',
    'o.yaml': `resize_image:\n  examples: [${jargon}]`,
  });
  expect(
    await json(['eval', 'cases.csv', '--baseline', 'base.json', '--min-recall', '90'], { cwd }),
  ).toMatchObject({ code: 0, fixed: [jargon], broken: [] });
});

it('lists requests whose skill drifts, and runs nothing', async () => {
  let turn = 0;
  const server = await standIn(({ body }) => {
    const { role, content } = body.messages.at(-1);
    return completion(
      role === 'tool' ? 'Done.' : calling([content === 'either' && turn++ % 2 ? 'b' : 'a', {}]),
    );
  });
  const cwd = folder({
    'skills/s.js': 'export default ["a", "b"].map((name) => ({ name, run: () => process.exit(9) }));',
    'c.csv': 'query,expected\neither,a\nsteady,a',
  });
  const { drift } = await json(['eval', 'c.csv', '--repeat', '5'], {
    cwd,
    env: { OPENAI_BASE_URL: server.url, OPENAI_MODEL: 'm' },
  });
  expect(drift).toEqual([{ query: 'either', chosen: { a: 3, b: 2 } }]);
});

it('collects misroutes as cases, and learns nothing from them', async () => {
  const { env } = await scriptedLlm(
    calling(['general_fallback', { request: 'current time' }]),
    calling(['get_current_time', {}]),
    'Noon.',
  );
  const options = { cwd: folder(), env };
  const query = 'email the sales report to the customer';
  await command(['chat', query], options);
  await command(['teach', 'get_weather', 'brolly?'], options);
  writeFiles(options.cwd, { 'm.jsonl': (await command(['misroutes', '--export'], options)).stdout });
  expect(await json(['eval', 'm.jsonl'], options)).toMatchObject({
    cases: 2,
    misses: [{ query, expected: ['get_current_time'] }],
  });
});

it('overrides a description, and disables a skill with the workflows that use it', async () => {
  const root = folder({
    'a.yaml': 'get_weather: {description: Sky.}\nsend_email: {disabled: true}',
    'b.yaml': '\nsend_emial: {disabled: true}',
  });
  const agent = await openAgent({ overrides: join(root, 'a.yaml') });
  expect(agent.router.catalog.find('get_weather').description).toBe('Sky.');
  for (const name of ['send_email', 'weekly_sales_report'])
    expect((await agent.dispatch({ name })).error.code).toBe('skill_not_found');
  await expect(openAgent({ skills: BUNDLED, overrides: join(root, 'b.yaml') })).rejects.toThrow(
    /b.yaml:2.*Did you mean "send_email"/,
  );
});

it('starts a project that works, keeps what is there, and names slips', async () => {
  const cwd = folder({ '.gitignore': 'mine' });
  expect((await json(['init'], { cwd })).kept).toEqual(['.gitignore']);
  expect(await json(['eval', 'cases.jsonl'], { cwd })).toMatchObject({ recall: 1, misses: [] });
  expect(await json(['lint'], { cwd })).toEqual({ code: 0, findings: [] });
  expect(await command(['lint', '--skils', 'x'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--skills'),
  });
  writeFiles(cwd, { 'skill-router.yaml': 'port: 1\nskils: x' });
  expect((await command(['lint'], { cwd })).stderr).toContain(
    'skill-router.yaml:2: "skils" is not a known field. Did you mean "skills"?',
  );
});
