import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { readDataFile } from '../../common/data-file.js';
import { messageOf, SkillRouterError } from '../../common/errors.js';
import { readText } from '../../common/files.js';
import { isObject, mapValues } from '../../common/json.js';
import { requireNow } from '../../common/package.js';
import { Shape } from '../../common/shape.js';

/** An entry of a Claude Desktop, Cursor or VS Code file, with its variables filled in. */
export interface McpServerConfig {
  name: string;
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  envFile?: string;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  disabled?: boolean;
  /** False takes every tool for a write, whatever the server says of it. */
  trustAnnotations?: boolean;
  /** False lets its writes run without approval. */
  confirm?: boolean;
  timeoutMs?: number;
  /** Why it cannot be started. */
  fault?: string;
}

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
const scalars = { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean', 'null'] } };
const serverShape = new Shape<Omit<McpServerConfig, 'name'>>('A server', {
  type: 'object',
  properties: {
    ...{ type: text, command: text, envFile: text, cwd: text, url: text },
    ...{ disabled: flag, trustAnnotations: flag, confirm: flag },
    ...{
      args: { type: 'array', items: text },
      env: scalars,
      headers: scalars,
      timeoutMs: { type: 'integer' },
    },
  },
});

export async function readMcpConfig(file: string): Promise<McpServerConfig[]> {
  const [{ value, locate }] = await readDataFile(file).catch((error: unknown) => {
    throw new SkillRouterError('invalid_config', messageOf(error));
  });
  const root = isObject(value) && isObject(value.mcp) ? value.mcp : value;
  const key = isObject(root) && 'servers' in root ? 'servers' : 'mcpServers';
  const servers = isObject(root) && root[key];
  if (!isObject(servers))
    throw new SkillRouterError(
      'invalid_config',
      `${file}: expected "mcpServers" or "servers", with an entry for each server.`,
    );

  const folder = dirname(resolve(file));
  const workspace = /^\.(vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : folder;
  const configs = Object.entries(servers).map(async ([name, given]): Promise<McpServerConfig> => {
    const entry = serverShape.check(given, 'invalid_config', (path) => locate([key, name, ...path]));
    // One server's missing secret must not stop the others.
    return {
      ...entry,
      name,
      ...(await filledIn(entry, workspace).catch((error: unknown) => ({ fault: messageOf(error) }))),
    };
  });
  return (await Promise.all(configs)).filter(({ disabled }) => !disabled);
}

async function filledIn(
  { command, args, env, envFile, cwd, url, headers }: Omit<McpServerConfig, 'name'>,
  workspace: string,
) {
  if (!command && !url) throw new Error('it has neither a "command" nor a "url"');
  const predefined = {
    workspaceFolder: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  const variables: Record<string, string | undefined> = { ...process.env, ...predefined };
  const fill = (template: unknown) =>
    String(template ?? '').replace(
      /\$\{(env:|input:)?([^}]+?)(?::-([^}]*))?\}/g,
      (_, kind: string, given: string, otherwise?: string) => {
        // There is nobody to prompt for an input, so it comes from the environment.
        const variable = kind === 'input:' ? given.toUpperCase().replace(/\W/g, '_') : given;
        const found = variables[variable] ?? otherwise;
        if (found === undefined) throw new Error(`the variable ${variable} is not set`);
        return found;
      },
    );
  const fromFile = envFile
    ? (requireNow('dotenv') as typeof import('dotenv')).parse(
        await readText(resolve(workspace, fill(envFile))),
      )
    : {};
  return {
    command: command && fill(command),
    args: args?.map(fill),
    env: { ...fromFile, ...mapValues(env ?? {}, fill) },
    cwd: cwd && resolve(workspace, fill(cwd)),
    url: url && fill(url),
    headers: mapValues(headers ?? {}, fill),
  };
}
