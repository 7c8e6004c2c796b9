import { basename } from 'node:path';
import { readTextFile } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { isObject, toArray } from '../common/json.js';
import { readDefinition, type SourcedSkill } from './definition.js';
import type { CatalogFault } from './faults.js';
import type { FoundFile } from './folder.js';
import { unreadable } from './load-data.js';
import type { ModuleCache } from './module-cache.js';
import { type ModuleKind, ModuleRecogniser, mayExportSkill } from './recognise-module.js';

/** A build tool's settings, such as eslint.config.js. */
const TOOL_CONFIG = /\.config\.\w+$/i;

const NOT_RUN = {
  unsure:
    'It was not run, since it does not plainly export a skill. If it is one, write ' +
    '"export default defineSkill({ … })" or give it as a source.',
  hidden: 'It was not run, since it is in a dot folder. To load it, give that folder as a source.',
};

export const hiddenFault = (place: string): CatalogFault => ({
  rule: 'file-skipped',
  place,
  message: NOT_RUN.hidden,
});

/** One reading of the code files: it runs those that are skills, and no others. */
export class ModuleReader {
  #recogniser?: ModuleRecogniser;

  constructor(private readonly modules: ModuleCache) {}

  /** A file that `wasSkill` at the last load is one still, however broken. */
  async read(file: FoundFile, wasSkill: boolean, faults: CatalogFault[]): Promise<SourcedSkill[]> {
    const { path, real, setting } = file;
    const isConfig = TOOL_CONFIG.test(basename(path));
    const isMeant = wasSkill || setting === 'named';
    const isOwn = setting === 'own' && !isConfig;
    const text = await readTextFile(path).catch((error: unknown) => {
      if (isMeant || isOwn) throw error;
      if (setting !== 'hidden') faults.push(unreadable(error, path));
      return '';
    });

    let kind: ModuleKind = 'skill';
    if (isOwn && !isMeant && !/\b(exports?|defineSkill)\b/.test(text)) kind = 'unsure';
    else if (!isOwn && !isMeant) kind = await this.#kindOf(real, text);

    if (kind === 'skill' && setting !== 'hidden') return this.#run(file, text);
    if (kind === 'skill') faults.push(hiddenFault(path));
    if (kind === 'unsure' && setting !== 'hidden' && !isConfig)
      faults.push({ rule: 'file-skipped', place: path, message: NOT_RUN.unsure });
    return [];
  }

  async #kindOf(file: string, text: string): Promise<ModuleKind> {
    const { createJiti } = await import('jiti');
    this.#recogniser ??= new ModuleRecogniser(createJiti(import.meta.url, { fsCache: false }));
    return this.#recogniser.kindOf(file, text);
  }

  async #run({ path, real }: FoundFile, text: string): Promise<SourcedSkill[]> {
    const exports = mayExportSkill(text)
      ? await this.modules.run(real, text).catch((error: unknown) => {
          throw new Error(`${path}: could not be loaded. Mend this error in it: ${messageOf(error).trim()}`);
        })
      : undefined;
    const exported = isObject(exports) && !('name' in exports) ? exports.default : exports;
    if (exported === undefined) {
      throw new Error(
        `${path}: exports no skill. Write "export default defineSkill({ … })", ` +
          'or start the name of a helper file or folder with "_".',
      );
    }
    return toArray(exported).map((definition) => readDefinition(definition, () => path));
  }
}
