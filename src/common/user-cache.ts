import { join } from 'node:path';
import envPaths from 'env-paths';

/** A folder in the user's cache, shared by all their projects. */
export function cacheDirectory(name: string): string {
  return join(process.env.SKILL_ROUTER_CACHE || envPaths('skill-router', { suffix: '' }).cache, name);
}
