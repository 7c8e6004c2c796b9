const CLAUDE = /claude-(opus|sonnet|haiku|fable|mythos)-(\d)(?:[-.](\d)(?!\d))?(?!\d)/;

/** The family and version in a model's name. Any other name may be a server that only imitates the protocol. */
export function claudeIn(model: unknown): { family?: string; version: number } {
  const [, family, major = 0, minor = 0] = String(model).match(CLAUDE) ?? [];
  return { family, version: Number(`${major}.${minor}`) };
}

/** Adds to the betas that the client asked for. */
export function addBeta(headers: Headers, beta: string): void {
  const asked = headers.get('anthropic-beta');
  if (!asked?.includes(beta)) headers.set('anthropic-beta', asked ? `${asked},${beta}` : beta);
}
