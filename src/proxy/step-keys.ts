import { createHash } from 'node:crypto';
import { hashOf } from '../common/hash.js';
import type { JsonObject } from '../common/json.js';
import { fingerprintOf, prefixKeys } from '../conversation/transcript.js';
import type { Provider, ProviderRequest } from '../providers/provider.js';

/** Enough for a client that returns only some of a reply's items. */
const MAX_MARKS = 4;
/** Small servers number their calls, so a short id may be anyone's. */
const UNIQUE_ID_LENGTH = 20;

export const responseKey = (id: string) => hashOf(`response ${id}`);

/**
 * The keys that a reply's step is filed under. A step holds what the model wrote, so no key may lead from one
 * person's conversation to another's: it has a mark that cannot be guessed, or else all that the model was shown.
 */
export class StepKeys {
  readonly #bySpeech: string[];
  readonly #byUserSpeech: string[];
  readonly #byEverything: string[] = [];
  readonly #hash = createHash('sha256');

  constructor(
    private readonly provider: Provider,
    private readonly request: ProviderRequest,
    credential: string,
  ) {
    const { messages, previousId, context } = request;
    const root = `${provider.name} ${previousId}`;
    this.#bySpeech = prefixKeys(messages, root);
    this.#byUserSpeech = prefixKeys(
      messages.map((message) => (message.role === 'user' ? message : {})),
      root + credential,
    );
    this.#hash.update(JSON.stringify([root, credential, context]));
  }

  marksIn(reply: readonly JsonObject[]): string[] {
    const { marksIn, callsIn } = this.provider.messages;
    const idsIn = (message: JsonObject) =>
      callsIn(message).flatMap(({ id }) => (id.length >= UNIQUE_ID_LENGTH ? id : []));
    return reply.flatMap((message) => [...marksIn(message), ...idsIn(message)]);
  }

  /** A mark in its place. It needs no credential beside it, and so outlasts a token that is renewed. */
  inPlace = (mark: string, at: number) => hashOf(this.#bySpeech[at] + mark);

  /** A mark wherever it stands, for a client that has trimmed or edited what came before. */
  anywhere = (mark: string) => hashOf(`${this.provider.name} mark ${mark}`);

  byText(reply: readonly JsonObject[], at: number): string {
    for (let next = this.#byEverything.length; next <= at; next++) {
      if (next > 0) this.#hash.update(this.provider.messages.essenceOf(this.request.messages[next - 1]));
      this.#byEverything.push(this.#hash.copy().digest('base64url'));
    }
    return hashOf(this.#byEverything[at] + fingerprintOf(reply));
  }

  /** What the user had said by then. Only the names of tools are taken from a step that is found by this. */
  byUser = (at: number) => this.#byUserSpeech[at];

  /** All the keys of the reply that follows the request's messages. */
  ofNext(reply: readonly JsonObject[]): string[] {
    const at = this.request.messages.length;
    const marks = this.marksIn(reply).slice(0, MAX_MARKS);
    return [
      ...marks.flatMap((mark) => [this.inPlace(mark, at), this.anywhere(mark)]),
      this.byText(reply, at),
      this.byUser(at),
    ];
  }
}
