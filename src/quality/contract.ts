/** An example that someone taught a skill. */
export interface Lesson {
  id: string;
  skill: string;
  query: string;
  caller: string;
  createdAt: number;
}

/** A request whose skill routing had missed, as a case for `eval`. */
export interface Misroute {
  id: string;
  query: string;
  expected: string[];
  history?: object[];
  /** The model found the skill by a search, or someone taught it. */
  source: 'fallback' | 'teach';
}

/** Something that makes a skill hard to route to, or that kept it from loading. */
export interface Finding {
  /** Its file and line, or its server. */
  place: string;
  skill: string;
  rule: string;
  message: string;
  /** What to do about it. */
  mend: string;
}
