import { resolve } from 'node:path';
import { messageOf } from '../common/errors.js';
import { readText } from '../common/files.js';
import { isObject, toArray } from '../common/json.js';
import { packagePath } from '../common/package.js';
import { cacheDirectory } from '../common/user-cache.js';
import { readDefinition, type SourcedSkill } from './definition.js';

/** Runs a TypeScript or JavaScript file afresh, so that a reload sees edits, and reads its default export. */
export async function loadModule(file: string): Promise<SourcedSkill[]> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(import.meta.url, {
    moduleCache: false,
    interopDefault: false,
    fsCache: cacheDirectory('compiled'),
    alias: { 'skill-router': packagePath('dist/index.js') },
  });

  let exports: unknown;
  try {
    // Node would import plain ES modules itself, and never let go of its first copy.
    const options = { filename: resolve(file), async: true, forceTranspile: true };
    exports = await jiti.evalModule(await readText(file), options);
  } catch (error) {
    throw new Error(`${file}: could not be loaded. Mend this error in it: ${messageOf(error).trim()}`);
  }

  const exported = isObject(exports) && !('name' in exports) ? exports.default : exports;
  if (exported === undefined) {
    throw new Error(
      `${file}: exports no skill. Write "export default defineSkill({ … })", ` +
        'or start the name of a helper file or folder with "_".',
    );
  }
  return toArray(exported).map((definition) => readDefinition(definition, () => file));
}
