import { LRUCache } from 'lru-cache';
import { toolName } from '../catalog/tool-name.js';
import { memoByObject } from '../common/memo.js';
import type { SkillDocument } from '../search/document.js';
import { KeywordIndex } from '../search/keyword-index.js';
import type { VectorIndex } from '../search/vector-index.js';
import { VectorSearch } from '../search/vector-search.js';
import type { Ranking } from './ranking/rank.js';

/** A name such as `search` is also a word, so it names a skill only in backticks or after a leading slash. */
const IDENTIFIER = /[_.\-:/]|\p{Ll}\p{Lu}/u;
const MENTION = /[A-Za-z\d][\w.\-:/]*\w/g;

const REMEMBERED_RANKED = 15_000;

const asSaid = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\s.!?。！？]+/g, ' ')
    .trim();

/**
 * The skills that a request may choose among: the catalog, or what `allow` leaves of it. Each pool has word
 * statistics of its own, so it ranks exactly as a catalog of just those skills would.
 */
export class Pool {
  readonly keywords: KeywordIndex;
  /** The rankings of recent requests, without their evidence. */
  readonly rankings = new LRUCache<string, Ranking>({
    maxSize: REMEMBERED_RANKED,
    sizeCalculation: ({ ranked }) => ranked.length + 1,
  });
  readonly searchIn = memoByObject((index: VectorIndex) => new VectorSearch(index, this.documents));
  readonly #byName = new Map<string, number>();
  readonly #byExample = new Map<string, number[]>();

  constructor(readonly documents: readonly SkillDocument[]) {
    this.keywords = new KeywordIndex(documents);
    documents.forEach(({ skill, passages }, position) => {
      this.#byName.set(skill.name, position).set(toolName(skill.name), position);
      for (const { text } of passages.filter(({ kind }) => kind === 'example')) {
        this.#byExample.set(asSaid(text), [...(this.#byExample.get(asSaid(text)) ?? []), position]);
      }
    });
  }

  /** The skills that a request names outright, or that have it, word for word, as an example. */
  named(request: string): number[] {
    const mentioned = (request.match(MENTION) ?? [])
      .filter((word) => this.#byName.has(word))
      .filter(
        (word) => IDENTIFIER.test(word) || request.includes(`\`${word}\``) || request.startsWith(`/${word}`),
      )
      .flatMap((word) => this.#byName.get(word) ?? []);
    return [...new Set([...mentioned, ...(this.#byExample.get(asSaid(request)) ?? [])])];
  }
}
