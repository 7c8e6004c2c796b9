import { SkillRouterError } from '../../common/errors.js';
import { readMcpConfig } from './config.js';
import { McpConnection } from './connection.js';

export interface ServerEvents {
  /** A server's tools have changed. */
  onChange(): void;
  /** For the operator alone. */
  onWarning(message: string): void;
  /** Values that must not appear in a log, a trace or an error. */
  onSecrets(values: string[]): void;
}

/** A connection, not yet started, for each server in the config files. */
export async function openServers(files: readonly string[], events: ServerEvents): Promise<McpConnection[]> {
  const configs = (await Promise.all(files.map(readMcpConfig))).flat();
  const repeated = configs.find(({ name }, at) => configs.findIndex((other) => other.name === name) < at);
  if (repeated)
    throw new SkillRouterError('invalid_config', `Two MCP servers are named "${repeated.name}". Rename one.`);
  return configs.map((config) => new McpConnection(config, events));
}
