import { createHash } from 'node:crypto';
import { hashOf } from '../common/hash.js';
import { objectsIn } from '../providers/message.js';
import { callsIn, textIn } from '../providers/turns.js';

/**
 * A name for the conversation before each message, and one for the whole. Clients trim results, move cache markers
 * and join messages as they go, so only what was said and the ids of the calls count.
 */
export function prefixKeys(messages: readonly object[], root = ''): string[] {
  const hash = createHash('sha256').update(`${root}\0`);
  const key = () => hash.copy().digest('base64url');
  const keys = [key()];
  for (const message of objectsIn(messages)) {
    const isSpeech = message.role === 'user' || message.role === 'assistant';
    const ids = callsIn(message).map(({ id }) => `\0${id}`);
    const said = (isSpeech ? textIn(message).replace(/\s+/g, '') : '') + ids.join('');
    if (said) hash.update(said);
    keys.push(said ? key() : keys[keys.length - 1]);
  }
  return keys;
}

/** The same for one reply, however its text and calls are ordered. */
export function fingerprintOf(reply: readonly object[]): string {
  const [said, called] = [
    objectsIn(reply).filter(({ role }) => role === 'assistant'),
    reply.flatMap(callsIn),
  ];
  const text = said.map(textIn).join('').replace(/\s+/g, '');
  return hashOf(JSON.stringify([text, called.map(({ id }) => id)]));
}
