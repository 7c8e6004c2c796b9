import { isObject, type JsonObject, mapValues } from '../../common/json.js';
import { Shape } from '../../common/shape.js';
import { didYouMean } from '../../common/text.js';

export type Scalar = string | number | boolean | null;

/** One server's settings, under our own name for each. */
export interface Entry {
  type?: string;
  /** A list holds the arguments too. */
  command?: string | string[];
  args?: Scalar[];
  env?: Record<string, Scalar>;
  envFile?: string;
  /** Variables of ours that it is given. */
  env_vars?: (string | { name: string })[];
  cwd?: string;
  url?: string;
  headers?: Record<string, Scalar>;
  /** For each header, the variable that holds its value. */
  env_http_headers?: Record<string, string>;
  bearer_token_env_var?: string;
  /** False takes every tool for a write, whatever the server says of it. */
  trustAnnotations?: boolean;
  /** False lets its writes run without approval. */
  confirm?: boolean;
  permissions?: string[];
  /** Which of its writes a model may mean twice in a row. */
  repeatable?: boolean | string[];
  enabledTools?: string[];
  disabledTools?: string[];
  timeoutMs?: number;
  startTimeoutMs?: number;
}

type Given = Entry & { tool_timeout_sec?: number; startup_timeout_sec?: number };

const [text, flag, time] = [{ type: 'string' }, { type: 'boolean' }, { type: 'number', minimum: 0 }];
const texts = { type: 'array', items: text };
const scalar = { type: ['string', 'number', 'boolean', 'null'] };
const scalars = { type: 'object', additionalProperties: scalar };

/** To start a server without one of these would allow what its operator meant to forbid. */
const SAFEGUARDS: JsonObject = {
  ...{ disabled: flag, enabled: flag, trustAnnotations: flag, confirm: flag },
  ...{ permissions: texts, enabledTools: texts, disabledTools: texts },
  repeatable: { ...texts, type: ['boolean', 'array'] },
};
const FIELDS: JsonObject = {
  ...SAFEGUARDS,
  ...{ type: text, envFile: text, cwd: text, url: text, bearer_token_env_var: text },
  ...{ timeoutMs: time, startTimeoutMs: time, tool_timeout_sec: time, startup_timeout_sec: time },
  command: { ...texts, type: ['string', 'array'] },
  args: { type: 'array', items: { type: ['string', 'number', 'boolean'] } },
  env: scalars,
  headers: scalars,
  env_http_headers: { type: 'object', additionalProperties: text },
  env_vars: {
    type: 'array',
    items: { type: ['string', 'object'], properties: { name: text }, required: ['name'] },
  },
};
const entryShape = new Shape<Given>('It', { type: 'object', properties: FIELDS });

/** Other hosts' names for our fields. */
const SPELLINGS = new Map(
  Object.entries({
    url: ['serverUrl', 'httpUrl'],
    type: ['transport', 'transportType'],
    env: ['environment'],
    headers: ['http_headers'],
    enabledTools: ['enabled_tools', 'includeTools', 'allowedTools'],
    disabledTools: ['disabled_tools', 'excludeTools'],
    startTimeoutMs: ['startup_timeout_ms'],
  }).flatMap(([field, others]) => others.map((other) => [other, field] as const)),
);
/** Labels, and what other hosts say of their own prompts and editors. None makes a server less safe by its absence. */
const FOR_OTHER_HOSTS =
  /^([$_].*comment|\/\/.*|name|title|description|icon|version|source|gallery|dev|config|required|trust|autoApprove|alwaysAllow)$/;
const TYPES = /^(stdio|local|sse|remote|(streamable[-_]?)?http)$/i;

const fieldOf = (key: string) => SPELLINGS.get(key) ?? key;
const namesOf = (fields: JsonObject) =>
  [...Object.keys(fields), ...SPELLINGS.keys()].filter((key) => Object.hasOwn(fields, fieldOf(key)));

export const looksLikeEntry = (given: unknown): boolean =>
  isObject(given) && Object.keys(given).some((key) => ['command', 'url'].includes(fieldOf(key)));

export const isDisabled = (given: unknown): boolean =>
  isObject(given) && (given.disabled === true || given.enabled === false);

/** Throws if the server must not be started. `warn` hears of each setting that has no effect. */
export function readEntry(given: unknown, warn: (key: string, remark: string) => void): Entry {
  if (!isObject(given)) throw new Error('its entry is not an object');
  const settings: JsonObject = {};
  for (const [key, value] of Object.entries(given)) {
    const field = fieldOf(key);
    if (Object.hasOwn(settings, field)) throw new Error(`"${key}" repeats another of its settings. Keep one`);
    if (Object.hasOwn(FIELDS, field)) {
      if (value !== null || field in SAFEGUARDS) settings[field] = value;
    } else if (!FOR_OTHER_HOSTS.test(key)) {
      const safeguard = didYouMean(key, namesOf(SAFEGUARDS));
      if (safeguard) throw new Error(`"${key}" is not a known setting.${safeguard}`);
      warn(key, `has an unknown setting "${key}", which is ignored.${didYouMean(key, namesOf(FIELDS))}`);
    }
  }

  // The value that came is left out, because it may be a secret.
  const faults = entryShape.faults(settings).map(({ message }) => message.replace(/, but got .*/s, ''));
  if (faults.length > 0) throw new Error(faults.join('; '));
  const { tool_timeout_sec, startup_timeout_sec, ...entry } = settings as Given;
  if (entry.type && !TYPES.test(entry.type))
    warn('type', `has the unknown type "${entry.type}", which is ignored. Use "stdio", "http" or "sse".`);

  const times = {
    timeoutMs: entry.timeoutMs ?? 1000 * (tool_timeout_sec ?? 0),
    startTimeoutMs: entry.startTimeoutMs ?? 1000 * (startup_timeout_sec ?? 0),
  };
  return { ...entry, ...mapValues(times, (ms) => Math.ceil(ms) || undefined) };
}
