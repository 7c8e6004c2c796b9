import { join } from 'node:path';
import envPaths from 'env-paths';

export const userDirectories = envPaths('skill-router', { suffix: '' });

/** A folder in the user's cache, shared by all their projects. */
export function cacheDirectory(name: string): string {
  return join(process.env.SKILL_ROUTER_CACHE || userDirectories.cache, name);
}
