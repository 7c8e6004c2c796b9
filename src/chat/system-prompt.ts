import type { Skill } from '../catalog/skill.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';

const MENTIONS_A_DATE = /(?<![a-z])date|Date|deadline|日期/;

export const takesDates = (tools: readonly Skill[]) =>
  tools.some(({ parameters = {} }) => MENTIONS_A_DATE.test(JSON.stringify(parameters)));

/** None unless there is something to say, because a system message puts small models off their tools. */
export function systemMessages(
  instructions: (string | undefined)[],
  withDate: boolean,
  { timeZone }: Scope,
): Message[] {
  // The day but not the time, which would spoil the prompt cache on every turn.
  const today = () =>
    `Today is ${new Date().toLocaleDateString('en-GB', { timeZone, dateStyle: 'full' })}, in ${timeZone}.`;
  const content = [...instructions, withDate && today()].filter(Boolean).join('\n\n');
  return content ? [{ role: 'system', content }] : [];
}
