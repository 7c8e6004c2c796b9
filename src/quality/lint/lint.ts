import { FAULT_RULES } from '../../catalog/faults.js';
import { IndexedRouter } from '../../routing/indexed-router.js';
import type { Finding } from '../contract.js';
import { confusedPairs, unreachedSkills } from './confusions.js';
import { descriptionFaults, schemaFaults } from './definitions.js';
import { nameFaults } from './names.js';

/** What stands between a catalog and good routing, the catalog's own faults first. No LLM is asked. */
export async function lint(live: IndexedRouter): Promise<Finding[]> {
  const { entries, faults: catalogFaults } = live.catalog;
  // A router of its own, which waits for models even in the service, and knows nothing that was taught.
  const router = new IndexedRouter(live.indexer.sibling({ waitForModel: true }));
  await router.indexer.update({ catalog: live.catalog });
  const faults = entries.flatMap(({ skill, workflow, isDocument }) => {
    // A workflow or a SKILL.md is named for a subject, and the second has no schema of its own.
    const own = [
      ...(workflow || isDocument ? [] : nameFaults(skill.name)),
      ...descriptionFaults(skill),
      ...(isDocument ? [] : schemaFaults(skill)),
    ];
    return own.map((fault) => ({ skill: skill.name, ...fault }));
  });
  const all = [...(await confusedPairs(router)), ...(await unreachedSkills(router)), ...faults];
  const sources = new Map(entries.map(({ skill, source }) => [skill.name, source]));
  const ofLoading = catalogFaults.map(({ place, skill = '', rule, message }) => ({
    place,
    skill,
    rule,
    message,
    mend: FAULT_RULES[rule],
  }));
  return [...ofLoading, ...all.map((fault) => ({ place: sources.get(fault.skill)?.() ?? '', ...fault }))];
}
