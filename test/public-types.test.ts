import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { expect, it } from 'vitest';
import { lastingFolder, writeFiles } from './support/files.js';
import { openAgent } from './support/product.js';

const tsc = (...args) =>
  promisify(execFile)(resolve('node_modules/.bin/tsc'), args).then(
    () => '',
    ({ stdout, message }) => stdout || message,
  );

// A user's project, with the package's types as `prepare` writes them.
const project = lastingFolder({ 'app/package.json': { type: 'module' } });
const installed = join(project, 'package');
mkdirSync(join(project, 'app/node_modules'));
symlinkSync(installed, join(project, 'app/node_modules/skill-router'));
cpSync('package.json', join(installed, 'package.json'));
symlinkSync(resolve('node_modules'), join(project, 'node_modules'));
await tsc('-p', 'tsconfig.build.json', '--outDir', join(installed, 'dist/types'));

/** An entry point's exports with their comments, and the names that it uses without exporting them. */
function apiOf(entry) {
  const rollup = join(project, 'rollup.d.ts');
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: join(installed, 'package.json'),
    configObject: {
      projectFolder: installed,
      mainEntryPointFilePath: join(installed, `dist/types/${entry}.d.ts`),
      compiler: {
        overrideTsconfig: { compilerOptions: { module: 'nodenext', lib: ['esnext'], skipLibCheck: true } },
      },
      dtsRollup: { enabled: true, untrimmedFilePath: rollup },
      newlineKind: 'lf',
    },
  });
  const messageCallback = (message) => Object.assign(message, { handled: true });
  Extractor.invoke(config, { messageCallback });
  const declarations = readFileSync(rollup, 'utf8').matchAll(
    /^(\/\*\*(?:(?!\*\/).)*\*\/\n)?(export )?(?:declare )?(?:interface|type|function|class) (\w+)/gms,
  );
  return [...declarations].map(([, comment = '', isExported, name]) => ({ comment, isExported, name }));
}

const ENTRIES = {
  'skill-router': apiOf('index'),
  'skill-router/ai-sdk': apiOf('adapters/ai-sdk'),
  'skill-router/langchain': apiOf('adapters/langchain'),
};
const all = Object.entries(ENTRIES).flatMap(([from, api]) => api.map((item) => ({ ...item, from })));
const exported = [
  ...Map.groupBy(
    all.filter(({ isExported }) => isExported),
    ({ name }) => name,
  ).values(),
].map(([first]) => first);

function compile(name, files, compilerOptions) {
  const tsconfig = {
    compilerOptions: { strict: true, module: 'nodenext', noEmit: true, ...compilerOptions },
  };
  writeFiles(join(project, 'app', name), { ...files, 'tsconfig.json': tsconfig });
  return tsc('-p', join(project, 'app', name));
}

it('exports every type that a public signature names', () => {
  const missing = new Set(all.map(({ name }) => name)).difference(new Set(exported.map(({ name }) => name)));
  // These are steps in working out `ArgsOf` and `Returned`.
  expect([...missing].sort()).toEqual(['AsDispatched', 'FieldKeyword', 'SaysOfFields', 'Widened']);
});

it.each([
  ['for a browser’s globals', { types: [] }],
  ['for Node’s', { lib: ['esnext'], types: ['node'] }],
])('compiles without skipLibCheck, %s', async (name, options) => {
  expect(await compile(name, { 'main.ts': "export * from 'skill-router';" }, options)).toBe('');
});

it('gives each export an example, which compiles', async () => {
  expect(exported.length).toBeGreaterThan(50);
  expect(exported.filter(({ comment }) => !comment.includes('@example')).map(({ name }) => name)).toEqual([]);
  const imports = [
    ...exported.map(({ name, from }) => `import { ${name} } from '${from}';`),
    "import { generateText, type LanguageModel, type ToolSet, toolSearch } from 'ai';",
    'declare const agent: Agent, router: Router, messages: object[], reply: object;',
    'declare const tools: ToolSet, model: LanguageModel;',
  ];
  const examples = exported.map(({ name, comment }) => {
    const code = comment.split('@example')[1].replace(/^ *\*\/?/gm, '');
    return `async function exampleOf${name}() {${code}}`;
  });
  const files = { 'examples.ts': [...imports, ...examples].join('\n') };
  expect(await compile('examples', files, { types: ['node'], skipLibCheck: true })).toBe('');
});

it('keeps the wiring out of the objects that it hands out', async () => {
  const agent = await openAgent({ skills: [{ name: 'pay', confirm: true, run() {} }] });
  expect(Object.keys(agent.router).sort()).toEqual(['catalog', 'close', 'route', 'update']);
  expect(agent).not.toHaveProperty('parts');
  const result = await agent.dispatch({ name: 'pay' }, agent.local, { isApproved: true });
  expect(result.error.code).toBe('approval_required');
});
