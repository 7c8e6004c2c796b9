import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Command } from 'commander';
import { readSettingsFile } from '../common/data-file.js';
import { type JsonObject, toArray } from '../common/json.js';
import { LOG_LEVELS } from '../common/log.js';
import { objectSchema, Shape } from '../common/shape.js';
import { PROVIDER_NAMES } from '../providers/index.js';
import { EXAMPLES_FILE } from '../search/expansions.js';
import { remark } from './output.js';

export const CONFIG_FILE = 'skill-router.yaml';

const [text, flag, count] = [{ type: 'string' }, { type: 'boolean' }, { type: 'integer', minimum: 0 }];
const texts = { type: 'array', items: text };
const PATHS = { index: text, data: text, overrides: text, examplesFile: text };
const PATH_LISTS = {
  skills: { ...texts, type: ['array', 'string'] },
  mcp: { ...texts, type: ['array', 'string'] },
};

const configShape = new Shape<JsonObject>(
  'The configuration',
  objectSchema({
    ...PATH_LISTS,
    ...PATHS,
    ...{ model: text, multilingualModel: text, embeddingUrl: text },
    ...{ host: text, port: count, allowHost: texts, upstream: text, anthropicUpstream: text, shadow: flag },
    maxPending: count,
    minTools: count,
    deferLoading: flag,
    always: { ...texts, type: ['array', 'string'] },
    languages: { ...texts, type: ['array', 'string'] },
    keys: {
      type: 'object',
      additionalProperties: objectSchema({ env: text, permissions: texts, operator: flag }, ['env']),
    },
    ...{ instructions: text, maxSteps: count, permissions: texts, timeZone: text, dryRun: flag },
    ...{ retentionDays: count, logLevel: { enum: LOG_LEVELS } },
    llm: objectSchema({
      baseURL: text,
      model: text,
      api: { enum: PROVIDER_NAMES },
      headers: { type: 'object', additionalProperties: text },
      parameters: { type: 'object' },
      timeoutMs: count,
    }),
  }),
);

/** Fills in, from the config file, each option that the command line left out. Its paths are from its own folder. */
export async function applyConfig(command: Command): Promise<void> {
  const file: string | undefined =
    command.getOptionValue('config') ?? [CONFIG_FILE].find((name) => existsSync(name));
  if (!file) {
    const misnamed = ['skill-router.yml', 'skill-router.json'].find((name) => existsSync(name));
    if (misnamed) remark(`${misnamed} is not read. Rename it ${CONFIG_FILE}, or name it with --config.`);
    return;
  }
  const beside = (path: unknown) => (isAbsolute(String(path)) ? path : join(dirname(file), String(path)));
  const settings = { examplesFile: EXAMPLES_FILE, ...(await readSettingsFile(file, configShape)).value };
  for (const [key, value] of Object.entries(settings)) {
    if (command.getOptionValueSource(key) === 'cli') continue;
    command.setOptionValueWithSource(
      key,
      key in PATH_LISTS ? toArray(value).map(beside) : key in PATHS ? beside(value) : value,
      'config',
    );
  }
}
