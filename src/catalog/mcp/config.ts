import { basename, dirname, extname, resolve } from 'node:path';
import { type DataDocument, readDataFile, readTextFile } from '../../common/data-file.js';
import { messageOf, SkillRouterError } from '../../common/errors.js';
import { stringifyAny } from '../../common/exact-json.js';
import { isObject, type JsonObject } from '../../common/json.js';
import type { CatalogFault } from '../faults.js';
import { type Entry, isDisabled, looksLikeEntry, readEntry } from './entry.js';
import { filledIn, type Launch } from './launch.js';

/** An entry of a host's file, with its variables filled in. */
export interface McpServerConfig extends Omit<Entry, keyof Launch>, Partial<Launch> {
  name: string;
  /** Its file and line. */
  source: string;
  /** Why it cannot be started. */
  fault?: string;
}

/** Where each host keeps its entries. */
const WRAPPERS = [['mcpServers'], ['servers'], ['mcp_servers'], ['context_servers'], ['mcp', 'servers']];
const UNWRAPPED = [['mcp'], []];
const BESIDE_ENTRIES = ['$schema', 'inputs'];
const ENTRY_ONLY = ['permissions', 'confirm', 'trustAnnotations', 'repeatable', 'timeoutMs'];

export async function readMcpConfig(
  file: string,
  onFault: (fault: CatalogFault) => void,
): Promise<McpServerConfig[]> {
  const isToml = extname(file).toLowerCase() === '.toml';
  const [{ value, locate } = { value: undefined, locate: () => file }] = await (isToml
    ? readToml(file)
    : readDataFile(file)
  ).catch((error: unknown) => {
    throw new SkillRouterError('invalid_config', messageOf(error));
  });
  const hasNoEffect = (place: string, message: string) =>
    onFault({ rule: 'setting-unmatched', place, message });
  const entries = entriesOf(value, file, (message) => hasNoEffect(file, message));
  const folder = dirname(resolve(file));
  const workspace = /^\.(vscode|cursor|codex)$/.test(basename(folder)) ? dirname(folder) : folder;

  return Promise.all(
    entries
      .filter(({ given }) => !isDisabled(given))
      .map(async ({ name, path, given }): Promise<McpServerConfig> => {
        const source = locate(path);
        try {
          const entry = readEntry(given, (key, remark) =>
            hasNoEffect(locate([...path, key]), `the MCP server "${name}" ${remark}`),
          );
          // Codex takes `${…}` literally, so there it is meant for a shell.
          return { ...entry, ...(await filledIn(entry, { workspace, isLiteral: isToml })), name, source };
        } catch (error) {
          return { name, source, fault: messageOf(error) };
        }
      }),
  );
}

function entriesOf(root: unknown, file: string, onWarning: (message: string) => void) {
  const at = (path: string[]): JsonObject | undefined => {
    const found = path.reduce((part, key) => (isObject(part) ? part[key] : undefined), root);
    return isObject(found) ? found : undefined;
  };
  const wrapped = WRAPPERS.filter(at);
  const flat = UNWRAPPED.find((path) => Object.values(at(path) ?? {}).some(looksLikeEntry));
  const places = wrapped.length === 0 && flat ? [flat] : wrapped;
  if (places.length === 0)
    throw new SkillRouterError(
      'invalid_config',
      `${file}: expected "mcpServers", "servers" or "mcp_servers", with an entry for each server.`,
    );

  // An object there is the host's own setting of that name.
  for (const [key, value] of wrapped.length > 0 ? Object.entries(at([]) ?? {}) : [])
    if (ENTRY_ONLY.includes(key) && !isObject(value))
      onWarning(`"${key}" has no effect at the top of the file. Put it in a server's entry.`);

  return places.flatMap((place) =>
    Object.entries(at(place) ?? {})
      .filter(([name, given]) => looksLikeEntry(given) || !BESIDE_ENTRIES.includes(name))
      .map(([name, given]) => ({ name, given, path: [...place, name] })),
  );
}

async function readToml(file: string): Promise<DataDocument[]> {
  const [text, { parse, TomlError }] = await Promise.all([readTextFile(file), import('smol-toml')]);
  try {
    const json = stringifyAny(parse(text, { integersAsBigInt: 'asNeeded' }));
    return [{ value: JSON.parse(json), locate: () => file }];
  } catch (error) {
    // The rest of the message quotes the file, secrets and all.
    const [reason] = messageOf(error).split('\n');
    throw new Error(
      `${file}:${error instanceof TomlError ? error.line : 1}: ${reason}. Mend the syntax there.`,
    );
  }
}
