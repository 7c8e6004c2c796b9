import { randomUUID } from 'node:crypto';

const MARK = randomUUID();
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]{15,}/g;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** Keeps numbers that a double would round, such as a 64-bit seed, for `stringifyExactly` to write back. */
export function parseExactly(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(STRING_OR_LONG_NUMBER, (token) =>
      token.startsWith('"') || String(Number(token)) === token ? token : `"${MARK}${token}"`,
    ),
  );
}

export const stringifyExactly = (value: unknown) => JSON.stringify(value).replace(MARKED, '$1');

/** The same JSON, with each integer that a double cannot be trusted to hold, such as a 64-bit id, made a string. */
export function quoteLongIntegers(text: string): string {
  if (!/\d{16}/.test(text)) return text;
  return text.replace(STRING_OR_LONG_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}
