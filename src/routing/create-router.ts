import { SkillRouterError } from '../common/errors.js';
import { mistypedOptions } from '../common/mistyped.js';
import { warnerOf } from './indexed-router.js';
import { publicRouter, startRouter } from './open-router.js';
import type { IndexOptions, Router, RouterOptions } from './router.js';

export const INDEX_OPTIONS: Record<keyof IndexOptions, boolean> = {
  indexDir: true,
  examplesFile: true,
  model: true,
  multilingualModel: true,
  waitForModel: true,
  onProgress: true,
  onWarning: true,
};
const OPTIONS = [...Object.keys(INDEX_OPTIONS), 'skills', 'examples', 'always'];
const AGENT_ONLY = ['mcp', 'overrides', 'permissions'];

/**
 * Loads and embeds the skills.
 * @example
 * const router = await createRouter({ skills: 'tools.json' });
 */
export async function createRouter({ skills, examples, ...options }: RouterOptions): Promise<Router> {
  const ignored = [
    ...mistypedOptions('createRouter', options, OPTIONS),
    ...AGENT_ONLY.filter((key) => key in options).map(
      (key) => `createRouter has no option "${key}", so it was ignored. createAgent has it.`,
    ),
  ];
  for (const message of ignored) warnerOf(options)(message);
  if (skills === undefined) throw new SkillRouterError('invalid_config', 'createRouter needs "skills".');
  return publicRouter(await startRouter(options, (router) => router.update(skills, examples)));
}
