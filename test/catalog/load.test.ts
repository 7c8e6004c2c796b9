import { join } from 'node:path';
import { createRouter } from 'skill-router';
import { describe, expect, it } from 'vitest';
import { folder, writeFiles } from '../support/files.js';
import { openAgent, openRouter } from '../support/product.js';

const schema = { type: 'object', properties: { city: { type: 'string' } } };
const skillFile = (name, result) => `import { defineSkill } from 'skill-router';
  export default defineSkill({ name: '${name}', effect: 'read', run: () => ${result} });`;
const loaded = async (files) => (await openRouter({ skills: folder(files) })).catalog.skills;

describe('definitions', () => {
  it('load in every shape and file format', async () => {
    const skills = await loaded({
      'a.json': { tools: [{ type: 'function', function: { name: 'chat', parameters: schema } }] },
      'b.json': [{ type: 'function', name: 'responses', parameters: schema, strict: null }],
      'c.jsonl': JSON.stringify({ name: 'anthropic', input_schema: schema }),
      'deep/d.YML': `name: mcp\ninputSchema: ${JSON.stringify(schema)}`,
    });
    expect(skills).toEqual(
      ['chat', 'responses', 'anthropic', 'mcp'].map((name) => ({ name, parameters: schema })),
    );
  });

  it('load as people save them', async () => {
    const skills = await loaded({
      'a.jsonl': '\ufeff{"name":"a"}\r\n\r\n  \r\n{"name":"b"}\r\n',
      'b.json': '\ufeff// ours\r\n[{"name":"c"},]',
      'c.yaml': '\ufeff---\r\nname: d\r\n---\r\n- name: e\r\n',
      'empty.json': '',
    });
    expect(skills.map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd', 'e']);
  });

  it.each([
    [{ 'a.jsonl': '\n{"name":' }, /a\.jsonl:2: not valid JSON/],
    [{ 'a.json': '[\n{"name":"a"}\n{"name":"b"}]' }, /a\.json:3: not valid JSON \(comma expected\)/],
    [{ 'a.yaml': 'name: a\ndescription: use it: now' }, /a\.yaml:2: not valid YAML.*quote/],
    [{ 'a.yaml': '\n- description: b' }, /a\.yaml:2: a skill needs a "name"/],
    [{ 'a.json': { name: 'a', examples: 'one' } }, /a\.json:1: skill "a": "examples" must be a list/],
    [{ 'a.json': { name: 'general_fallback' } }, /router's own tool\. Rename/],
    [
      { 'a.js': 'export default [{ name: "login" }, { name: "b", requires: ["logon"], run() {} }]' },
      /requires "logon".*mean "login"/,
    ],
    [{ 'a.json': Buffer.from('\ufeff{"name":"a"}', 'utf16le') }, /a\.json: .*Save it as UTF-8/],
    [{ 'a.ts': 'export const helper = 1;' }, /a\.ts: exports no skill/],
    [{ 'a.ts': 'export default {\n name: ;' }, /a\.ts: could not be loaded.*a\.ts:2/s],
    [
      { 'a.js': 'export default { name: "a", confrim: true, run() {} }' },
      /"confrim"\. Did you mean "confirm"/,
    ],
  ])('name the place and the mend when broken: %#', async (files, message) => {
    await expect(createRouter({ skills: folder(files) })).rejects.toThrow(message);
  });

  it('name a path that does not exist', async () => {
    await expect(createRouter({ skills: join(folder(), 'nowhere') })).rejects.toThrow(
      /nowhere: no such file/,
    );
  });
});

describe('code files', () => {
  it('become skills with no build step, while helpers and tests are passed over', async () => {
    const skills = await loaded({
      'one.ts': `import { value } from './_shared.ts';\n${skillFile('one', 'value as number')}`,
      '_shared.ts': 'export const value: number = 1;',
      'one.test.ts': 'throw new Error("not a skill")',
      'sub/two.js': skillFile('two', 2),
      'three.cjs': 'module.exports = { name: "three", run: () => 3 };',
    });
    expect(skills.map((skill) => [skill.name, skill.run()])).toEqual([
      ['one', 1],
      ['two', 2],
      ['three', 3],
    ]);
  });

  it.each(['a.ts', 'a.js', 'a.mjs'])('are read afresh on a reload: %s', async (file) => {
    const skills = folder({ [file]: skillFile('a', 1), 'package.json': { type: 'module' } });
    const agent = await openAgent({ skills });
    writeFiles(skills, { [file]: skillFile('a', 2) });
    await agent.reload();
    expect((await agent.dispatch({ name: 'a' })).debug.data).toBe(2);
  });
});
