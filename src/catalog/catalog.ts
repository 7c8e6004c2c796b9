import { SkillRouterError } from '../common/errors.js';
import { didYouMean } from '../common/text.js';
import type { SourcedSkill } from './definition.js';
import type { CatalogFault } from './faults.js';
import type { Skill } from './skill.js';
import { toolName } from './tool-name.js';

/**
 * An unchanging set of skills with distinct names.
 * @example
 * const catalog: SkillCatalog = router.catalog;
 * console.log(catalog.find('get_weather')?.description);
 */
export interface SkillCatalog {
  readonly skills: readonly Skill[];
  /** Those that are in `tools` on every step. */
  readonly always: readonly Skill[];
  /** By a skill's own name, or by the one that it has in `tools`. */
  find(name: string): Skill | undefined;
  /** As `find`, but a name that the catalog lacks is an error. */
  get(name: string): Skill;
}

export class Catalog implements SkillCatalog {
  readonly skills: readonly Skill[];
  readonly always: readonly Skill[];
  readonly #positions = new Map<string, number>();

  constructor(
    readonly entries: readonly SourcedSkill[],
    /** What it was made without. */
    readonly faults: readonly CatalogFault[] = [],
  ) {
    this.skills = entries.map((entry) => entry.skill);
    this.always = this.skills.filter(({ always }) => always);
    entries.forEach(({ skill, source }, position) => {
      for (const name of new Set([skill.name, toolName(skill.name)])) {
        const earlier = this.#positions.get(name);
        if (earlier !== undefined) {
          throw new SkillRouterError(
            'invalid_catalog',
            `${source()}: the name "${name}" is already taken by ${entries[earlier].source()}. Rename or remove one.`,
          );
        }
        this.#positions.set(name, position);
      }
    });
    for (const entry of entries) this.#checkRequirements(entry);
  }

  /** By a skill's own name, or by the one that it has in `tools`. */
  positionOf(name: string): number | undefined {
    return this.#positions.get(name);
  }

  find(name: string): Skill | undefined {
    const position = this.positionOf(name);
    return position === undefined ? undefined : this.skills[position];
  }

  get(name: string): Skill {
    const skill = this.find(name);
    if (skill) return skill;
    throw new SkillRouterError(
      'not_found',
      `No skill is named "${name}".${didYouMean(name, [...this.#positions.keys()])}`,
    );
  }

  #checkRequirements({ skill, source }: SourcedSkill): void {
    const needed = [
      ...(skill.requires ?? []),
      ...(typeof skill.onFailure === 'string' ? [skill.onFailure] : []),
    ];
    const missing = needed.find((name) => !this.#positions.has(name));
    if (missing === undefined) return;
    const advice =
      didYouMean(missing, [...this.#positions.keys()]) || ' Add that skill, or stop requiring it.';
    throw new SkillRouterError(
      'invalid_catalog',
      `${source()}: skill "${skill.name}" requires "${missing}", which is not in the catalog.${advice}`,
    );
  }
}
