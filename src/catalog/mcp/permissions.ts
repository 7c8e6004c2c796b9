import type { SourcedSkill } from '../definition.js';
import type { McpConnection } from './connection.js';

/** A workflow takes its permissions from its steps' skills, which a server that has not come up does not have yet. */
export function withServerPermissions(
  entries: readonly SourcedSkill[],
  serverOf: (name: string) => McpConnection | undefined,
): readonly SourcedSkill[] {
  return entries.map((entry) => {
    const needed = entry.uses?.flatMap((name) => serverOf(name)?.config.permissions ?? []) ?? [];
    if (needed.length === 0) return entry;
    const permissions = [...new Set([...(entry.skill.permissions ?? []), ...needed])];
    return { ...entry, skill: { ...entry.skill, permissions } };
  });
}
