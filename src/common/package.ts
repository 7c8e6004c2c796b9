import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** For dependencies that must not load until they are used, where `import()` cannot be awaited. */
export const requireNow = createRequire(import.meta.url);

const manifest = requireNow.resolve('skill-router/package.json');

export const { version } = requireNow(manifest) as { version: string };

/** A path inside this package, the same whether the code runs from `src` or from `dist`. */
export function packagePath(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}
