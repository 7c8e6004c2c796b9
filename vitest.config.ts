import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Tests use the built package, as users and skill files do.
  resolve: { alias: [{ find: /^skill-router$/, replacement: resolve('dist/index.js') }] },
  test: {
    globalSetup: 'test/support/download-models.ts',
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    unstubEnvs: true,
    // A developer's own accounts must never be reached by a test.
    env: Object.fromEntries(
      Object.keys(process.env)
        .filter((name) =>
          /^(OPENAI_|DATABASE_URL|SMTP_|CHAT_|ANTHROPIC_|LANG(SMITH|CHAIN)_|SKILL_ROUTER_(?!CACHE))/.test(
            name,
          ),
        )
        .map((name) => [name, '']),
    ),
  },
});
