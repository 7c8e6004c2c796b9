import { createHash, timingSafeEqual } from 'node:crypto';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';

export interface GuardOptions {
  /** Asked of every request but `/health`, as `Authorization: Bearer KEY`. @default SKILL_ROUTER_API_KEY */
  apiKey?: string;
  /** Names, besides loopback ones, that the service is reached by. Left out, any will do if there is a key. */
  allowedHosts?: readonly string[];
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);
}

const digest = (key: string) => createHash('sha256').update(key).digest();
const parse = (url: string) => (URL.canParse(url) ? new URL(url) : undefined);

function keyIn(authorization: string | null): string | undefined {
  const [, scheme, value] = authorization?.match(/^(bearer|basic)\s+(.*)/i) ?? [];
  return scheme?.toLowerCase() === 'basic'
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : value;
}

/** Decides who may talk to the service. */
export class Guard {
  readonly #key?: Buffer;
  readonly #allowedHosts?: readonly string[];

  constructor(
    { apiKey = process.env.SKILL_ROUTER_API_KEY, allowedHosts }: GuardOptions,
    private readonly local: Caller,
  ) {
    this.#key = apiKey ? digest(apiKey) : undefined;
    this.#allowedHosts = allowedHosts?.map((host) => host.toLowerCase()) ?? (apiKey ? undefined : []);
  }

  /** Keeps out web pages, which can post to a local port, or point a name of their own at it. */
  checkSource({ url, headers }: Request): void {
    const host = parse(`http://${headers.get('host') ?? new URL(url).host}`);
    const isOurs = (name: string) => isLoopback(name) || (this.#allowedHosts?.includes(name) ?? true);
    if (!host || !isOurs(host.hostname)) {
      throw new SkillRouterError('forbidden', 'This Host is not served. Name it with --allow-host.');
    }
    const origin = headers.get('origin');
    if (origin !== null && parse(origin)?.host !== host.host) {
      throw new SkillRouterError('forbidden', 'Requests from another Origin are refused.');
    }
  }

  /** On a proxied request, `Authorization` is the upstream's key, and goes there. */
  identify({ headers }: Request, { isProxied = false } = {}): Caller {
    const [own, bearer] = [headers.get('x-skill-router-key'), keyIn(headers.get('authorization'))];
    const isOurs = (given?: string | null) => this.#key && timingSafeEqual(digest(given ?? ''), this.#key);
    if (isProxied && isOurs(bearer)) {
      throw new SkillRouterError(
        'unauthorized',
        'On /v1, Authorization goes upstream. Send our key as X-Skill-Router-Key alone.',
      );
    }
    if (!this.#key || isOurs(isProxied ? own : (own ?? bearer))) return this.local;
    throw new SkillRouterError(
      'unauthorized',
      `Send a valid API key as "${isProxied ? 'X-Skill-Router-Key:' : 'Authorization: Bearer'} KEY".`,
    );
  }
}
