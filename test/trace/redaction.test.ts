import { expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { command, openAgent } from '../support/product.js';
import { calling, scriptedLlm } from '../support/stand-ins.js';

const open = { name: 'save', parameters: { type: 'object' }, effect: 'read', run: () => 'saved' };
const SECRET =
  `secretKey ssh_key key pwd password_confirmation api_keys 新密码 密钥 X-API-Key APIKEY accessToken
  stripeKey client_secret DB_PASS refresh_tokens privateKeyPem password2`.split(/\s+/);
const PLAIN =
  'max_tokens prompt_tokens keyword sort_key primaryKey issue_key pageToken monkey author passenger'.split(
    ' ',
  );
const VALUES = ['LEAK', 'a "LEAK" \\', ['LEAK', { deep: ['] LEAK'] }], { value: 'LEAK', pin: 7654321 }];

const traceOf = async (agent, { requestId }) => JSON.stringify(await agent.trace(requestId));

it.each(VALUES.map((value) => ({ value })))(
  'masks $value under secret names, however deep in JSON text',
  async ({ value }) => {
    const args = Object.fromEntries([
      ...SECRET.map((name) => [name, value]),
      ...PLAIN.map((name) => [name, `my ${name}`]),
    ]);
    const json = JSON.stringify(args, null, 1);
    const ascii = json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
    const server = await scriptedLlm(
      calling(['save', json], ['save', ascii], ['save', JSON.stringify(json)]),
      'Done.',
    );
    const agent = await openAgent({
      skills: [{ ...open, run: (given) => given, summaryLimit: 9000 }],
      llm: server.llm,
    });
    const result = await agent.chat({ message: 'save it' });

    const trace = await traceOf(agent, result);
    expect(trace).not.toMatch(/LEAK|:7654321|: 7654321/);
    for (const name of PLAIN) expect(trace).toContain(`"${name}":"my ${name}"`);
    expect((await agent.replay(result.requestId)).differences).toEqual([]);
  },
);

it('masks sloppy and cut-off arguments, and errors that quote a secret', async () => {
  const parameters = { properties: { password: { type: 'string', minLength: 8 } } };
  const run = ({ password }) => Promise.reject(new Error(`${password} is wrong`));
  const agent = await openAgent({ skills: [{ name: 'login', parameters, run }] });
  for (const args of [
    "{password: 'LEAK",
    '{"password": LEAK}',
    { password: 'LEAK' },
    { password: 'LEAK-and-more' },
  ]) {
    const result = await agent.dispatch({ name: 'login', arguments: args });
    expect(await traceOf(agent, result)).not.toContain('LEAK');
  }
});

it('masks known values that are escaped, nested or cut short', async () => {
  const secrets = ['inner-part', 'LEAK-inner-part-LEAK', 'quo"ted\\LEAK', `LEAK${'x'.repeat(100)}`];
  const parameters = { additionalProperties: { type: 'integer' } };
  const agent = await openAgent({ skills: [{ ...open, parameters }], secrets });
  for (const note of secrets) {
    const result = await agent.dispatch({ name: 'save', arguments: JSON.stringify({ note }) });
    expect(await traceOf(agent, result)).not.toMatch(/LEAK|inner/);
  }
});

it('leaves JSON whole where a text only ends with a secret name', async () => {
  const agent = await openAgent({ skills: [open] });
  const raw = '{"prompt":"Enter the password:","n":1,"tokens":12,"secret":false}';
  const { requestId } = await agent.dispatch({ name: 'save', arguments: raw });
  expect((await agent.trace(requestId)).events[1].raw).toBe(raw);
});

it.each([
  'run({ pwd }) { throw new Error(pwd); }',
  'run() {}, translate: { pwd(value) { throw new Error(value); } }',
  'run() {}, effect({ pwd }) { throw new Error(pwd); }',
])('keeps a secret argument out of the log when a skill’s error quotes it: %s', async (code) => {
  const skill = `export default { name: "a", parameters: { type: "object" }, ${code} };`;
  const { stderr } = await command(['call', 'a', '{"pwd": "LEAK-1234"}'], {
    cwd: folder({ 'skills/a.js': skill }),
  });
  expect(JSON.parse(stderr.match(/^\{.*/m)[0]).stack).toMatch(/^Error: \[redacted\]/);
});
