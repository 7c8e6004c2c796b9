import { SkillRouterError } from './errors.js';

/** Ties the wiring to a public object, out of its users' sight. The symbol is shared by all copies of the package. */
export function hidden<Outer extends object, Inner>(kind: string) {
  const key = Symbol.for(`skill-router.${kind}`);
  return {
    attach: (inner: Inner, outer: Outer): Outer => Object.defineProperty(outer, key, { value: inner }),
    of(outer: Outer): Inner {
      const inner = (outer as Record<symbol, Inner> | undefined)?.[key];
      if (inner) return inner;
      throw new SkillRouterError(
        'invalid_config',
        `This needs the ${kind} itself, as it was created and awaited.`,
      );
    },
  };
}
