import { takeSignal } from '../common/abort.js';
import { objectSchema, Shape } from '../common/shape.js';
import { TOOL_FORMATS, type ToolFormat, type ToolShapes } from '../providers/tool-definition.js';

export const MIN_CANDIDATES = 3;
export const MAX_QUERY_LENGTH = 1_000_000;
const MAX_HISTORY_LENGTH = 10_000;
const MAX_K = 1000;

/**
 * What `route` takes.
 * @example
 * const request: RouteRequest = { query: 'will it rain?', k: 5, format: 'anthropic' };
 */
export interface RouteRequest<F extends ToolFormat = ToolFormat> {
  query: string;
  /** Earlier messages, oldest first, in OpenAI, Anthropic or AI SDK shape. */
  history?: readonly object[];
  /** How many candidates to return, at least 3. Left out, the router decides. */
  k?: number;
  /** Only these skills are considered. Names that the catalog lacks are ignored. */
  allow?: readonly string[];
  /** Shortens the list until `tools` is about this size, but never below three. */
  maxTokens?: number;
  /** Adds `evidence` to each candidate. */
  explain?: boolean;
  /** The shape of `tools`. @default 'openai' */
  format?: F;
  /** In the library: stops the wait, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/**
 * A skill on the shortlist.
 * @example
 * const [best]: Candidate[] = (await router.route({ query: 'will it rain?' })).candidates;
 */
export interface Candidate {
  name: string;
  description: string;
  /** From 0 to 1. */
  score: number;
  evidence?: Explanation;
}

/**
 * Why a skill is on the shortlist.
 * @example
 * const { candidates } = await router.route({ query: 'will it rain?', explain: true });
 * const why: Explanation | undefined = candidates[0].evidence;
 */
export interface Explanation {
  /** The request's words that the skill has too. */
  matchedWords: string[];
  /** The cosine between the request and the skill. */
  similarity?: number;
  /** The part of the request that it fits best. */
  clause?: string;
  nearestExample?: string;
  /** An entry of its `notFor` that is nearer to the request than the skill is. */
  notFor?: string;
  /** It is here because the request carries on from earlier turns. */
  fromHistory?: true;
  /** The request names it, or is one of its examples. */
  named?: true;
}

/**
 * What `route` gives.
 * @example
 * const { tools, noMatch }: RouteResult = await router.route({ query: 'will it rain?' });
 */
export interface RouteResult<F extends ToolFormat = 'openai'> {
  /** Best first. */
  candidates: Candidate[];
  fallback: { name: string; description: string };
  /** The candidates, the skills that they require, those that are always offered, and the fallback, ready to send. */
  tools: ToolShapes[F][];
  /** From 0 to 1: that some skill fits. */
  confidence: number;
  noMatch: boolean;
  /** Only when part of the ranking was unavailable: why. */
  degraded?: string;
}

export const requestText = { type: 'string', maxLength: MAX_QUERY_LENGTH, pattern: '\\S' };

export const historyField = { type: 'array', maxItems: MAX_HISTORY_LENGTH, items: { type: 'object' } };

export const routeRequest = new Shape<RouteRequest>(
  'The request',
  objectSchema(
    {
      query: requestText,
      history: historyField,
      k: { type: 'integer', minimum: 0, maximum: MAX_K },
      allow: { type: 'array', items: { type: 'string' } },
      maxTokens: { type: 'integer', minimum: 0 },
      explain: { type: 'boolean' },
      format: { enum: TOOL_FORMATS },
    },
    ['query'],
  ),
);

export const checkRouteRequest = (request: RouteRequest) => routeRequest.check(takeSignal(request)[0]);
