import { isObject, type JsonObject, setField } from './json.js';
import { KnownSecrets } from './known-secrets.js';
import { countsTokens, isSecretName, MASK } from './secret-names.js';

/** Fields of free text, which may quote what a secret field of the same record holds. */
const PROSE = new Set(['message', 'summary', 'stack', 'error', 'content', 'output', 'text']);
const QUOTED = { minLength: 6, maxLength: 1000, count: 20 };

/** What is kept of one record. The rest is left out, so that a huge request costs little more to trace than to serve. */
const KEPT = { values: 100_000, characters: 2_000_000 };
/** Even then, an object keeps this many fields, so that the record can still be read. */
const FIELDS_ALWAYS_KEPT = 20;
const LEFT_OUT = '[left out]';

/** In a tool's `properties`, a secret name holds a description of the field, and no secret. */
const isSchema = (value: unknown) =>
  isObject(value) &&
  !('value' in value) &&
  ['type', 'anyOf', 'oneOf', '$ref', 'enum'].some((key) => key in value);

type MaskText = (text: string, onSecret: (secret: string) => void) => string;

/** A record without its secrets. What lies under a secret name keeps its shape, so that a call still fits its schema. */
export function redactedCopy(record: unknown, maskText: MaskText): unknown {
  const room = { ...KEPT };
  const secrets = new Set<string>();
  const prose: [owner: JsonObject, key: string][] = [];

  function note(secret: string): void {
    const isTelling = secret.length >= QUOTED.minLength && secret.length <= QUOTED.maxLength;
    if (isTelling && secrets.size < QUOTED.count && secret !== MASK) secrets.add(secret);
  }

  function copyText(text: string): string {
    const fits = text.length <= Math.max(room.characters, QUOTED.maxLength);
    const kept = fits ? text : `${text.slice(0, QUOTED.maxLength)}…`;
    room.characters -= kept.length;
    return maskText(kept, note) + (fits ? '' : ` ${LEFT_OUT}`);
  }

  function copyList(list: unknown[], name: string, isSecret: boolean): unknown[] {
    const items: unknown[] = [];
    for (const item of list) {
      if (room.values < 0) return [...items, LEFT_OUT];
      items.push(copy(item, name, isSecret));
    }
    return items;
  }

  function copyObject(object: JsonObject, name: string, isSecret: boolean): JsonObject {
    const fields: JsonObject = {};
    for (const [at, key] of Object.keys(object).entries()) {
      if (room.values < 0 && at >= FIELDS_ALWAYS_KEPT) return Object.assign(fields, { '…': LEFT_OUT });
      const holdsSecret =
        isSecret || (isSecretName(key) && !(name === 'properties' && isSchema(object[key])));
      setField(fields, copyText(key), copy(object[key], key, holdsSecret));
      if (PROSE.has(key) && typeof fields[key] === 'string') prose.push([fields, key]);
    }
    return fields;
  }

  function copy(given: unknown, name: string, isSecret: boolean): unknown {
    const part: unknown = isObject(given) && typeof given.toJSON === 'function' ? given.toJSON() : given;
    room.values--;
    if (Array.isArray(part)) return copyList(part, name, isSecret);
    if (isObject(part)) return room.values < -KEPT.values ? LEFT_OUT : copyObject(part, name, isSecret);
    const isText = typeof part === 'string' || typeof part === 'bigint';
    if (!isSecret || !(isText || (typeof part === 'number' && !countsTokens(name))))
      return isText ? copyText(String(part)) : part;
    note(String(part));
    return MASK;
  }

  const redacted = copy(record, '', false);
  if (secrets.size === 0) return redacted;
  const quoted = new KnownSecrets(QUOTED.minLength);
  quoted.add([...secrets]);
  for (const [owner, key] of prose) owner[key] = quoted.mask(String(owner[key]));
  return redacted;
}
