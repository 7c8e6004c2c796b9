/**
 * Who is asking: an API key's name, or `local`. Sessions and all else that is stored belong to their caller.
 * @example
 * const caller: Caller = { name: 'support_bot', permissions: ['mail:send'] };
 */
export interface Caller {
  name: string;
  /** Left out, the caller has every permission. */
  permissions?: readonly string[];
}

export function mayRun({ permissions }: Caller, skill: { permissions?: readonly string[] }): boolean {
  return !permissions || (skill.permissions ?? []).every((needed) => permissions.includes(needed));
}
