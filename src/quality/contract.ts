/**
 * An example that someone taught a skill.
 * @example
 * const { id }: Lesson = await agent.teach({ query: 'charged twice', skill: 'create_refund' });
 */
export interface Lesson {
  id: string;
  skill: string;
  query: string;
  caller: string;
  createdAt: number;
}

/**
 * A request whose skill routing had missed, as a case for `eval`.
 * @example
 * const teach = ({ query, expected: [skill] }: Misroute) => agent.teach({ query, skill });
 */
export interface Misroute {
  id: string;
  query: string;
  expected: string[];
  history?: object[];
  /** The model found the skill by a search, or someone taught it. */
  source: 'fallback' | 'teach';
}

/**
 * Something that makes a skill hard to route to, or that kept it from loading.
 * @example
 * const describe = ({ place, message, mend }: Finding) => `${place}: ${message} ${mend}`;
 */
export interface Finding {
  /** Its file and line, or its server. */
  place: string;
  skill: string;
  rule: string;
  message: string;
  /** What to do about it. */
  mend: string;
}

/**
 * A lesson that is yet to be taught: the body of `POST /feedback`.
 * @example
 * const feedback: Feedback = { query: 'charged twice', skill: 'create_refund' };
 */
export type Feedback = Pick<Lesson, 'query' | 'skill'>;
