import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node26',
  format: 'esm',
  outdir: 'dist',
};

for (const stale of await readdir('dist').catch(() => [])) {
  if (stale !== 'types') await rm(join('dist', stale), { recursive: true });
}

await build({
  ...common,
  entryPoints: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    guardian: 'src/catalog/mcp/guardian.ts',
    'heartbeat-worker': 'src/store/heartbeat-worker.ts',
    'ai-sdk': 'src/adapters/ai-sdk.ts',
    langchain: 'src/adapters/langchain.ts',
  },
  packages: 'external',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
});

await build({
  bundle: true,
  format: 'esm',
  outdir: 'dist/console',
  entryPoints: ['main.ts', 'style.css', 'index.html'].map((file) => `src/console/${file}`),
  loader: { '.html': 'copy' },
});

// Transformers.js is bundled, because its own dependencies do not install everywhere: see docs/architecture.md.
const { metafile } = await build({
  ...common,
  entryPoints: ['src/embedding/encoder-worker.ts', 'src/embedding/graph-worker.ts'],
  external: ['onnxruntime-node', 'onnxruntime-common'],
  alias: { sharp: './scripts/no-sharp.ts' },
  keepNames: true,
  metafile: true,
});

const bundled = new Set([
  ...Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  ),
  // These come already bundled into Transformers.js.
  'node_modules/@huggingface/jinja',
  'node_modules/@huggingface/tokenizers',
]);
const notices: string[] = [];
for (const folder of bundled) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  notices.push(
    `${name} ${version} (${license})\n\n${file ? await readFile(join(folder, file), 'utf8') : ''}`,
  );
}
await writeFile('dist/THIRD_PARTY_LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n`));
