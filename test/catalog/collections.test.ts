import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folder, writeFiles } from '../support/files.js';
import { referenceServer } from '../support/mcp.js';
import { command, openAgent, openRouter } from '../support/product.js';

const md = (name) => `---\nname: ${name}\ndescription: Does ${name}.\n---\nSteps.`;
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

async function load(skills, options = {}, open = openRouter) {
  const warnings = [];
  const opened = await open({ skills, onWarning: (message) => warnings.push(message), ...options });
  const names = () => (opened.router ?? opened).catalog.skills.map(({ name }) => name).sort();
  return { opened, names, warnings };
}

describe('a repository', () => {
  it('has none of its scripts run, and none of its settings taken for tools', async () => {
    const mark = join(folder(), 'ran');
    const script = (rest) => `require('node:fs').writeFileSync(${JSON.stringify(mark)}, '');\n${rest}`;
    const { names, warnings } = await load(
      folder({
        'skills/a/SKILL.md': md('a'),
        '.claude/skills/b/SKILL.md': md('b'),
        'skills/.curated/c/SKILL.md': md('c'),
        '.git/x/SKILL.md': md('git'),
        '.venv/x/SKILL.md': md('venv'),
        'server.ts': script(
          `const server = { name: 'x', run() {} };\nexport default { port: 1, fetch() {} };`,
        ),
        'index.js': script('module.exports = { start() {}, version: 1 };'),
        'eslint.config.js': script(`export default [{ name: 'base', rules: {} }];`),
        'vite.config.ts': script(`import { defineConfig } from 'vite';\nexport default defineConfig({});`),
        'scripts/build.mjs': script('const text = `\nexport default { name: "x", run() {} }`;'),
        'scripts/old.js': 'return <div>; exports.x = 1',
        '.opencode/plugin.js': script('export default async () => ({});'),
        '.claude-plugin/plugin.json': { name: 'plugin', description: 'A plugin.' },
        '.claude-plugin/marketplace.json': { name: 'market', plugins: [] },
        '.github/workflows/ci.yml': 'name: CI\non: push\njobs: {}',
        '.github/labels.yml': '- name: bug\n  description: A bug.',
        '.mcp.json': { mcpServers: {} },
        'plugin.json': { name: 'plugin', description: 'A plugin.' },
        'hooks/hooks.json': { description: 'Hooks.', hooks: {} },
        'evals/evals.json': [{ prompt: 'hello' }],
      }),
    );
    expect([names(), warnings, existsSync(mark)]).toEqual([['a', 'b', 'c'], [], false]);
  });

  it('still has its skill modules and definitions loaded, and names a script that may be one', async () => {
    const { names, warnings } = await load(
      folder({
        'docs/SKILL.md': md('doc'),
        'a.ts': `import { defineSkill as skill } from 'skill-router';\nconst a = skill({ name: 'a' });\nexport { a as default };`,
        'b.ts': `export default { name: 'b', run: () => 1 } satisfies object;`,
        'c.mjs': `export default ['c1', 'c2'].map((name) => ({ name, run() {} }));`,
        'd.cjs': `const base = { run() {} };\nmodule.exports = [{ ...base, name: 'd' }];`,
        'e.ts': `import { make } from './_make.js';\nexport default make('e');`,
        '_make.ts': 'export function make(name: string) { const skill = { name, run() {} }; return skill; }',
        'e2.ts': `import { make } from './_make.js';\nexport default { ...make('e2'), confirm: true };`,
        'e3.cjs': `const router = require('skill-router');\nexports.default = (0, router.defineSkill)({ name: 'e3' });`,
        'list.js': `const all = [];\nall.push({ name: 'x', run() {} });\nexport default all;`,
        'f.js': `export const name = 'f';\nexport function run() {}`,
        'g.yaml': 'name: g\ndescription: Posts to #ops now. # ours',
        '.agents/skills/h.ts': `export default { name: 'h', run() {} };`,
        '.old/i.ts': `export default { name: 'i', run() {} };`,
        'maybe.js': `export default JSON.parse('{"name": "maybe"}');`,
      }),
    );
    expect(names()).toEqual(['a', 'b', 'c1', 'c2', 'd', 'doc', 'e', 'e2', 'e3', 'f', 'g', 'h']);
    expect(warnings).toEqual(
      matching(/list\.js: It was not run/, /maybe\.js: It was not run/, /i\.ts: It was not run.*dot folder/),
    );
  });

  it.each([
    ['export default { name: "a", run( };', /could not be loaded/],
    ['export default { description: "a", run() {} };', /needs a "name"/],
    [
      `import { defineSkill } from 'skill-router';\nexport const a = defineSkill({ name: 'a' });`,
      /exports no skill/,
    ],
  ])('is refused for a broken skill module: %s', async (text, message) => {
    await expect(load(folder({ 'docs/SKILL.md': md('doc'), 'a.ts': text }))).rejects.toThrow(message);
  });

  it('has its links followed, and each file loaded once', async () => {
    const root = folder({
      'repo/skills/a/SKILL.md': md('a'),
      'repo/.claude/x': '',
      'b/SKILL.md': md('b'),
      'c/SKILL.md': md('c'),
    });
    const links = {
      '.claude/skills': '../skills',
      'skills/b': '../../b',
      'skills/up': '../..',
      gone: 'nowhere',
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, 'repo', link));
    const { names, warnings } = await load([join(root, 'repo'), join(root, 'b')]);
    expect([names(), warnings]).toEqual([['a', 'b'], matching(/gone: It could not be opened/)]);
  });

  it('does not have its index read as tools', async () => {
    const skills = folder({ 'a.json': { name: 'a' } });
    const { opened, warnings } = await load(skills, { indexDir: join(skills, 'index') });
    await opened.update(skills);
    expect(warnings).toEqual([]);
  });
});

describe('an odd part', () => {
  const files = {
    'a.jsonl': '{"name":"a","requires":["odd"]}\n{"name":\n{"name":"odd","input_schema":"{}"}\n{"name":"b"}',
    'c.yaml': 'name: c\ndescription: Posts to #ops now. # ours\n---\nname: a',
    'cut/SKILL.md': '---\nname: cut\ndisable-mod',
    'uses.workflow.yaml': 'steps: [{skill: odd}]',
  };

  it('costs only itself, and is a finding of lint', async () => {
    const overrides = join(folder({ 'o.yaml': 'odd: {disabled: true}' }), 'o.yaml');
    const { opened, names, warnings } = await load(folder(files), { overrides }, openAgent);
    expect(names()).toEqual(['a', 'b', 'c']);
    expect(opened.router.catalog.get('c').description).toBe('Posts to #ops now.');
    expect(warnings).toEqual(
      matching(
        /a\.jsonl:2: not valid JSON/,
        /a\.jsonl:3: skill "odd"/,
        /SKILL\.md: its front matter has no end/,
        /c\.yaml:4: the name "a" is already taken by .*a\.jsonl:1/,
        /workflow "uses" uses "odd"/,
        /o\.yaml:1: no skill is named "odd"/,
        /"a" requires "odd"/,
      ),
    );
    const findings = (await opened.lint()).slice(0, warnings.length);
    expect(findings.map(({ place, message }) => `${place}: ${message}`)).toEqual(warnings);
  });

  it('costs only itself in a list too', async () => {
    const { opened, names, warnings } = await load([{ name: 'a' }]);
    await opened.update([{ name: 'b' }, { name: 'b' }, { name: 'c', parameters: 'none' }, folder()]);
    expect([names(), warnings]).toEqual([
      ['b'],
      matching(/skills\[2\]/, /No skills were loaded/, /skills\[1\]/),
    ]);
  });

  it('is an error if leaving it out would drop a safeguard', async () => {
    const pay = { name: 'pay', run() {} };
    await expect(load([pay, { ...pay, confirm: true }])).rejects.toThrow(/lacks the "confirm"/);
    expect((await load([{ name: 'pay' }, pay])).opened.catalog.get('pay').run).toBeDefined();
  });

  it('keeps the skills of a file that is half saved, but not of one that was emptied on purpose', async () => {
    const skills = folder({
      'a.json': [{ name: 'a' }],
      'b.yaml': 'name: b',
      'c/SKILL.md': md('c'),
      'd.json': { name: 'd' },
    });
    const { opened, names, warnings } = await load(skills, {}, openAgent);
    writeFiles(skills, {
      'a.json': '[{"na',
      'b.yaml': '',
      'c/SKILL.md': '---\nname: c',
      'd.json': [],
      'e.json': { name: 'e' },
    });
    await opened.reload();
    expect(names()).toEqual(['a', 'b', 'c', 'e']);
    expect(warnings).toEqual(
      matching(/a\.json.*still in use/, /b\.yaml.*still in use/, /SKILL.*still in use/),
    );
  });
});

describe('a setting that matches nothing', () => {
  it('is reported under the prefix of a server that has listed its tools', async () => {
    const root = folder({
      'mcp.json': { mcpServers: { memory: referenceServer('memory') } },
      'o.yaml': 'memory__delete_entitys: {disabled: true}',
    });
    const options = { mcp: join(root, 'mcp.json'), overrides: join(root, 'o.yaml') };
    const { warnings } = await load([{ name: 'memory__read_graph' }], options, openAgent);
    expect(warnings).toEqual(
      matching(
        /MCP server "memory": the name "memory__read_graph"/,
        /Did you mean "memory__delete_entities"/,
      ),
    );
  });

  it('is reported among the keys of translate, unless the schema may have such a field', async () => {
    const properties = { city: { type: 'string' } };
    const skill = (name, parameters, key) => ({ name, parameters, translate: { [key]: [] }, run() {} });
    const { names, warnings } = await load([
      skill('slip', { properties }, 'citty'),
      skill('none', undefined, 'city'),
      skill('right', { properties }, 'city'),
      skill('branch', { anyOf: [{ $ref: '#/$defs/a' }], $defs: { a: { properties } } }, 'city'),
      skill('open', { properties, additionalProperties: true }, 'department'),
    ]);
    expect(warnings).toEqual(matching(/"slip".*"citty".*Did you mean "city"/, /"none".*"city"/));
    expect(names()).toHaveLength(5);
  });

  it('is reported among the options', async () => {
    const skills = [{ name: 'get_weather' }];
    const examples = new Map([['get_wether', ['brolly?']]]);
    expect((await load(skills, { examples, indexdir: 'x', overrides: 'x', ours: 1 })).warnings).toEqual(
      matching(/"indexdir".*"indexDir"/, /"overrides".*createAgent/, /"get_wether".*"get_weather"/),
    );
    expect((await load(skills, { dryrun: true, llm: { baseUrl: 'x' } }, openAgent)).warnings).toEqual(
      matching(/"dryrun".*"dryRun"/, /"baseUrl".*"baseURL"/),
    );
  });

  it('is reported as a config file under another name', async () => {
    const cwd = folder({ 'skill-router.yml': 'dryRun: true', 'skills/a.json': { name: 'a' } });
    expect((await command(['route', 'a'], { cwd })).stderr).toContain('skill-router.yml is not read');
  });
});
