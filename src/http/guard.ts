import { createHash } from 'node:crypto';
import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';

/**
 * A client's key to the service, and what it allows.
 * @example
 * const key: ApiKey = { name: 'support_bot', key: process.env.BOT_KEY ?? '', permissions: ['mail:send'] };
 */
export interface ApiKey {
  /** The caller that its sessions, traces, results and approvals belong to. */
  name: string;
  key: string;
  /** Left out, it has none. */
  permissions?: readonly string[];
  /** It may teach, and use the console and the metrics. */
  operator?: boolean;
}

/**
 * Who may talk to the service.
 * @example
 * const options: GuardOptions = { apiKey: process.env.ROUTER_KEY, allowedHosts: ['router.example.com'] };
 */
export interface GuardOptions {
  /** The operator's key, as the caller `local`. Sent as `Authorization: Bearer KEY`. @default SKILL_ROUTER_API_KEY */
  apiKey?: string;
  keys?: readonly ApiKey[];
  /** Names, besides loopback ones, that the service is reached by. Left out, any will do if there is a key. */
  allowedHosts?: readonly string[];
}

/** Who may use a route. On a `proxied` one, `Authorization` is the upstream's key, and goes there. */
export type Access = 'anyone' | 'key' | 'operator' | 'proxied';

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);
}

/** Those in which a client sends its key for the upstream. */
export const CREDENTIAL_HEADERS = ['authorization', 'x-api-key', 'api-key'];

/** Keys are looked up by digest, so that the time taken says nothing of them. */
const digest = (key: string) => createHash('sha256').update(key).digest('hex');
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
  readonly #holders = new Map<string, { caller: Caller; isOperator: boolean }>();
  readonly #allowedHosts?: readonly string[];

  constructor(
    { apiKey = process.env.SKILL_ROUTER_API_KEY, keys = [], allowedHosts }: GuardOptions,
    private readonly local: Caller,
  ) {
    if (apiKey) this.#holders.set(digest(apiKey), { caller: local, isOperator: true });
    for (const { name, key, permissions = [], operator = false } of keys) {
      if (!key || this.#holders.has(digest(key)) || name === local.name) {
        throw new SkillRouterError(
          'invalid_config',
          `The API key "${name}" needs a value of its own, and a name other than "${local.name}".`,
        );
      }
      this.#holders.set(digest(key), { caller: { name, permissions }, isOperator: operator });
    }
    this.#allowedHosts =
      allowedHosts?.map((host) => host.toLowerCase()) ?? (this.#holders.size > 0 ? undefined : []);
  }

  admit(request: Request, access: Access): Caller {
    this.#checkSource(request);
    if (access === 'anyone' || this.#holders.size === 0) return this.local;

    const [own, authorization] = [
      request.headers.get('x-skill-router-key'),
      keyIn(request.headers.get('authorization')),
    ];
    const holderOf = (key?: string | null) => this.#holders.get(digest(key ?? ''));
    const leaking = CREDENTIAL_HEADERS.find((name) => {
      const value = access === 'proxied' ? request.headers.get(name) : null;
      return value !== null && holderOf(keyIn(value) ?? value);
    });
    if (leaking) {
      throw new SkillRouterError(
        'unauthorized',
        `On /v1, the ${leaking} header goes upstream. Send our key as X-Skill-Router-Key alone.`,
      );
    }
    const holder = holderOf(own ?? authorization);
    const header = access === 'proxied' ? 'X-Skill-Router-Key:' : 'Authorization: Bearer';
    if (!holder) throw new SkillRouterError('unauthorized', `Send a valid API key as "${header} KEY".`);
    if (access === 'operator' && !holder.isOperator)
      throw new SkillRouterError('forbidden', 'This needs an operator’s key.');
    return holder.caller;
  }

  /** Keeps out web pages, which can post to a local port, or point a name of their own at it. */
  #checkSource({ url, headers }: Request): void {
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
}
