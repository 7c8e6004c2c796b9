import { LRUCache } from 'lru-cache';
import { toolName } from '../catalog/tool-name.js';
import { memoByObject } from '../common/memo.js';
import type { SkillDocument } from '../search/document.js';
import { KeywordIndex } from '../search/keyword-index.js';
import type { VectorIndex } from '../search/vector-index.js';
import { VectorSearch } from '../search/vector-search.js';

/** A name such as `search` is also a word, so it names a skill only in backticks or after a leading slash. */
const IDENTIFIER = /[_.\-:/]|\p{Ll}\p{Lu}/u;
const MENTION = /[A-Za-z\d][\w.\-:/]*\w/g;

const SERVER_PREFIX = /^.*(__|::)(?=.)/;
/** A name that more servers than this have does not single a tool out. */
const MAX_NAMESAKES = 3;

const REMEMBERED_RANKED = 15_000;

interface RememberedRanking {
  ranked: { document: SkillDocument; position: number; probability: number }[];
  confidence: number;
}

function append(lists: Map<string, number[]>, key: string, position: number): void {
  if (!lists.get(key)?.push(position)) lists.set(key, [position]);
}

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
  readonly rankings = new LRUCache<string, RememberedRanking>({
    maxSize: REMEMBERED_RANKED,
    sizeCalculation: ({ ranked }) => ranked.length + 1,
  });
  readonly searchIn = memoByObject((index: VectorIndex) => new VectorSearch(index, this.documents));
  readonly #byName = new Map<string, number>();
  /** By the name that a tool has on its own server. */
  readonly #byBareName = new Map<string, number[]>();
  readonly #byExample = new Map<string, number[]>();

  constructor(readonly documents: readonly SkillDocument[]) {
    this.keywords = new KeywordIndex(documents);
    documents.forEach(({ skill, passages }, position) => {
      this.#byName.set(skill.name, position).set(toolName(skill.name), position);
      const bare = skill.name.replace(SERVER_PREFIX, '');
      if (bare !== skill.name) append(this.#byBareName, bare, position);
      for (const { text } of passages.filter(({ kind }) => kind === 'example')) {
        append(this.#byExample, asSaid(text), position);
      }
    });
  }

  /** The skills that a request names outright, or that have it, word for word, as an example. */
  named(request: string): number[] {
    const mentioned = (request.match(MENTION) ?? [])
      .filter((word) => this.#byName.has(word) || this.#byBareName.has(word))
      .filter(
        (word) => IDENTIFIER.test(word) || request.includes(`\`${word}\``) || request.startsWith(`/${word}`),
      )
      .flatMap((word) => this.#byName.get(word) ?? this.#withBareName(word));
    return [...new Set([...mentioned, ...(this.#byExample.get(asSaid(request)) ?? [])])];
  }

  #withBareName(name: string): number[] {
    const positions = this.#byBareName.get(name) ?? [];
    return positions.length <= MAX_NAMESAKES ? positions : [];
  }
}
