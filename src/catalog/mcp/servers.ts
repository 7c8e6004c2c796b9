import type { CatalogFault } from '../faults.js';
import { type McpServerConfig, readMcpConfig } from './config.js';
import { McpConnection } from './connection.js';

export interface ServerEvents {
  /** A server's tools have changed. */
  onChange(): void;
  /** Something is wrong in a config file. */
  onFault(fault: CatalogFault): void;
  /** For the operator alone. */
  onWarning(message: string): void;
  /** Values that must not appear in a log, a trace or an error. */
  onSecrets(values: string[]): void;
}

/** A connection, not yet started, for each server in the config files. */
export async function openServers(files: readonly string[], events: ServerEvents): Promise<McpConnection[]> {
  const configs = new Map<string, McpServerConfig>();
  for (const file of files) {
    for (const config of await readMcpConfig(file, events.onFault)) {
      const { name, source: place, fault, secrets = [] } = config;
      const earlier = configs.get(name);
      events.onSecrets(secrets);
      if (earlier) {
        const message = `the MCP server "${name}" was left out, because ${earlier.source} has that name.`;
        events.onFault({ rule: 'name-repeated', place, message });
        continue;
      }
      configs.set(name, config);
      if (!fault) continue;
      const message = `the MCP server "${name}" was not started: ${fault.replace(/(?<![.?])$/, '.')}`;
      events.onFault({ rule: 'server-skipped', place, message });
    }
  }
  return [...configs.values()].map((config) => new McpConnection(config, events));
}
