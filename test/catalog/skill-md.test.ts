import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { names, openAgent } from '../support/product.js';

const body = `# Papers\n\nFill in AcroForm fields.\n\n---\n\n${'Go step by step. '.repeat(500)}The end.`;

it('loads files as people write them', async () => {
  const skills = folder({
    'a/SKILL.md':
      '\ufeff--- \r\nname: 文档\r\ndescription: Use when: asked\r\n  twice\r\nargument-hint: [a] [b]\r\nmetadata:\r\n  name: x\r\n---\r\nBody',
    'b/skill.md': '# Title\n\nNo front matter.',
    'c/SKILL.md': '---\nname: 404\ndescription: >\n  Folded\n  text\nwhen_to_use: Always.\n---\n',
    'd/SKILL.md': '---\ndescription: Hidden\ndisable-model-invocation: true\n---\n',
    'd/scripts/run.js': 'throw new Error("must not be run")',
  });
  expect(
    (await openAgent({ skills }))
      .skills()
      .map(({ name, description }) => [name, description.replace(/\s+/g, ' ')]),
  ).toEqual([
    ['文档', 'Use when: asked twice'],
    ['b', 'No front matter.'],
    ['404', 'Folded text Always.'],
  ]);
});

it('is found by its body, gives it whole, and reads only its own files', async () => {
  const root = folder({
    'papers/SKILL.md': `---\ndescription: Office papers.\n---\n${body}`,
    'papers/refs/a.md': 'notes',
    'papers-secret.txt': 'secret',
  });
  symlinkSync(join(root, 'papers-secret.txt'), join(root, 'papers/link'));
  const agent = await openAgent({ skills: [root, ...OFFICE] });
  const read = (file) => agent.dispatch({ name: 'papers', arguments: { file } });

  expect(names(await agent.route({ query: 'fill an AcroForm' }))[0]).toBe('papers');
  expect((await read()).summary).toSatisfy((text) => text.startsWith(body) && text.includes('refs/a.md'));
  expect((await read('refs/a.md')).summary).toBe('notes');
  for (const file of ['../papers-secret.txt', join(root, 'papers-secret.txt'), 'link'])
    expect((await read(file)).status).toBe('error');
});

it('keeps a description whole, whatever YAML would make of it', async () => {
  const cases = [
    ['Posts to #ops # daily', 'Posts to #ops # daily'],
    ['#1 tool\n  for C #sharp\n# a comment', '#1 tool for C #sharp'],
    ['&more than *that', '&more than *that'],
    ['!important things', '!important things'],
    ['[Beta] # one', '[Beta] # one'],
    ['{braces}', '{braces}'],
    ['1.10', '1.10'],
    ['"Quoted #1" # a comment', 'Quoted #1'],
    ['"Fix" or "mend"', '"Fix" or "mend"'],
    ['"Reads C:\\Users"', 'Reads C:\\Users'],
    ['"One.\nNote: two."', 'One. Note: two.'],
    ['See\nhttps://example.com', 'See https://example.com'],
    ['>-\nNot indented', 'Not indented'],
    ['|\n  Kept\n  # too', 'Kept\n# too'],
    ['\n  - to #ops\n  - daily', 'to #ops daily'],
    ['', 'Body.'],
  ];
  const files = cases.map(([text], at) => [
    `${100 + at}/SKILL.md`,
    `---\nname: s${at} # ours\ndescription: ${text}\nlicense: MIT\n---\nBody.`,
  ]);
  const skills = (await openAgent({ skills: folder(Object.fromEntries(files)) })).skills();
  expect(skills.map(({ name, description }) => [name, description])).toEqual(
    cases.map(([, text], at) => [`s${at}`, text]),
  );
});

it('is left out however disable-model-invocation is spelled', async () => {
  const lines = [
    'disable-model-invocation: false',
    'disable-model-invocation: yes # by hand only',
    'disable_model_invocation: "True"',
    'disableModelInvocation : on',
    '"Disable-Model-Invocation": 1',
    'metadata:\n  disable-model-invocation: true',
  ];
  const files = lines.map((line, at) => [`s${at}/SKILL.md`, `---\n${line}\n---\nBody.`]);
  expect((await openAgent({ skills: folder(Object.fromEntries(files)) })).skills()).toMatchObject([
    { name: 's0' },
  ]);
});
