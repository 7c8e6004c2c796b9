import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { readText } from '../../common/files.js';
import { mapValues, toArray } from '../../common/json.js';
import { requireNow } from '../../common/package.js';
import type { Entry, Scalar } from './entry.js';

/** What it takes to start or reach a server. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  url?: string;
  headers: Record<string, string>;
  /** Those of the above that may be credentials. */
  secrets: string[];
}

const VARIABLE = /\$\{(env:|input:)?([^}]+?)(?::-([^}]*))?\}/g;
/** A part of a URL's path as long as this is a token, rather than a word. */
const TOKEN_IN_PATH = /[^/]{20,}/g;

/** Fills in an entry's variables. Throws if it needs one that is not set. */
export async function filledIn(
  entry: Entry,
  { workspace, isLiteral }: { workspace: string; isLiteral: boolean },
): Promise<Launch> {
  const variables: Record<string, string | undefined> = {
    ...process.env,
    workspaceFolder: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  const inputs: string[] = [];

  function variable(name: string, otherwise?: string): string {
    const found = variables[name] ?? otherwise;
    if (found === undefined) throw new Error(`the variable ${name} is not set`);
    return found;
  }

  function fill(template: Scalar): string {
    if (Number.isInteger(template) && !Number.isSafeInteger(template))
      throw new Error('one of its numbers is too long to be read exactly. Put it in quotes');
    const text = String(template ?? '');
    if (isLiteral) return text;
    return text.replace(VARIABLE, (_, kind: string, name: string, otherwise?: string) => {
      if (kind !== 'input:') return variable(name, otherwise);
      // There is nobody to prompt for an input, so it comes from the environment.
      const input = variable(name.toUpperCase().replace(/\W/g, '_'), otherwise);
      inputs.push(input);
      return input;
    });
  }

  const [command, ...args] = [...toArray(entry.command ?? ''), ...(entry.args ?? [])].map(fill);
  const url = entry.url && fill(entry.url);
  if (!command && !url) throw new Error('it has neither a "command" nor a "url"');
  if (url && !(/^\s*https?:/i.test(url) && URL.canParse(url)))
    throw new Error('its "url" is not an http or https address');

  const { envFile, env_vars = [], env_http_headers = {}, bearer_token_env_var: bearer } = entry;
  const passedOn = env_vars.map((given) => (typeof given === 'string' ? given : given.name));
  const fromFile = envFile ? await readEnvFile(resolve(workspace, fill(envFile))) : {};
  const env = {
    ...thoseSet(passedOn.map((name) => [name, name])),
    ...fromFile,
    ...mapValues(entry.env ?? {}, fill),
  };
  const headers = {
    ...mapValues(entry.headers ?? {}, fill),
    ...thoseSet(Object.entries(env_http_headers)),
    ...(bearer && { Authorization: `Bearer ${variable(bearer)}` }),
  };
  const secrets = [
    ...inputs,
    ...[...Object.values(env), ...Object.values(fromFile), ...Object.values(headers)].flatMap(formsOf),
    ...(url ? secretsIn(new URL(url)) : []),
  ];
  const cwd = entry.cwd && resolve(workspace, fill(entry.cwd));
  return { command, args, env, cwd, url, headers, secrets: [...new Set(secrets)].filter(Boolean) };
}

async function readEnvFile(file: string): Promise<Record<string, string>> {
  return (requireNow('dotenv') as typeof import('dotenv')).parse(await readText(file));
}

/** Gives each key the value of its variable, if that has one. */
function thoseSet(pairs: [key: string, variable: string][]): Record<string, string> {
  return Object.fromEntries(
    pairs.flatMap(([key, name]) => (process.env[name] ? [[key, process.env[name]]] : [])),
  );
}

/** A server may print a value whole, in JSON, line by line, or without its scheme. The longest form comes first. */
function formsOf(value: string): string[] {
  const lines = value.split('\n').map((line) => line.trim());
  return [JSON.stringify(value).slice(1, -1), value, ...lines, value.trim().replace(/^\w+ +(?=\S+$)/, '')];
}

function secretsIn({ password, search, searchParams, pathname }: URL): string[] {
  const encoded = search.split('&').map((pair) => pair.replace(/^[^=]*=/, ''));
  return [password, ...encoded, ...searchParams.values(), ...(pathname.match(TOKEN_IN_PATH) ?? [])];
}
