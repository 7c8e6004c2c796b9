import { Catalog } from '../../src/catalog/catalog.js';
import { loadSkills } from '../../src/catalog/load.js';
import type { Skill } from '../../src/catalog/skill.js';
import { mapConcurrently } from '../../src/common/concurrency.js';
import { ENGLISH_MODEL } from '../../src/embedding/model.js';
import type { Case } from '../../src/quality/cases.js';
import { Indexer } from '../../src/routing/indexer.js';
import type { Phrase } from '../../src/routing/phrase.js';
import { type Evidence, gather, nominate } from '../../src/routing/ranking/evidence.js';
import { type Context, readRequest } from '../../src/routing/reading.js';
import { encodeIn } from '../../src/routing/request-encoder.js';
import { MAX_CANDIDATES } from '../../src/routing/shortlist.js';
import type { SkillDocument } from '../../src/search/document.js';

/** A case, and the conditions that it is put under. */
export interface Trial extends Omit<Case, 'id'> {
  allow?: string[];
  /** The family of the set that it was borrowed from, with which it is left out. */
  borrowedFrom?: string;
  /** `followup` says that it leans on its history. */
  kind?: string;
}

/** What the router sees of one reading of a request. */
export interface View {
  evidence: Evidence;
  withoutModel: Evidence;
  documents: readonly SkillDocument[];
  vector: Float32Array;
  model: string;
  inEnglish: boolean;
}

export interface Observation extends Pick<Trial, 'borrowedFrom'> {
  expected: string[];
  alone: View;
  followUp?: { context: Context; view: View; isMeant: boolean };
}

/** Gathers evidence with the router's own code, so that what is fitted is what will be weighed. */
export async function observe(
  skills: Skill[],
  trials: Trial[],
  { model = ENGLISH_MODEL, indexDir = '' },
): Promise<Observation[]> {
  const indexer = new Indexer({ indexDir, model });
  const { faults } = await indexer.update({ catalog: new Catalog(await loadSkills(skills)) });
  if (faults.length > 0) throw new Error(faults.join('\n'));
  const { snapshot } = indexer;

  async function viewOf(phrase: Phrase, { allow }: Trial): Promise<View> {
    const pool = snapshot.pool(allow);
    const meaning = await encodeIn(indexer, snapshot, pool, phrase);
    const found = nominate(pool, phrase);
    const evidence = gather(pool, phrase, found, meaning, MAX_CANDIDATES);
    const withoutModel = gather(pool, phrase, found, undefined, MAX_CANDIDATES);
    const vector = meaning.embedding.whole.slice();
    return {
      evidence,
      withoutModel,
      documents: pool.documents,
      vector,
      model: meaning.model,
      inEnglish: meaning.inEnglish,
    };
  }

  const observations = await mapConcurrently(trials, 4, async (trial) => {
    const { request, context } = readRequest(trial.query, trial.history);
    const alone = await viewOf(request, trial);
    return {
      expected: trial.expected,
      borrowedFrom: trial.borrowedFrom,
      alone,
      followUp: context && {
        context,
        view: await viewOf(context.withRequest, trial),
        isMeant: trial.kind ? trial.kind === 'followup' : context.wasAsked,
      },
    };
  });
  await indexer.close();
  return observations;
}
