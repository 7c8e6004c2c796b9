import { KnownSecrets } from './known-secrets.js';
import { redactedCopy } from './redacted-copy.js';
import { maskFields } from './secret-fields.js';
import { MASK } from './secret-names.js';

const SECRET_VARIABLE = /KEYS?$|TOKEN|SECRET|PASS(WORD)?$|WEBHOOK/;
/** A shorter value would mask ordinary words. */
const MIN_SECRET_LENGTH = 8;

/** In each, the first group is kept and the rest is masked. */
const SECRET_SHAPES = [
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{16}[\w.~+/=-]*/g,
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /()\b(?:sk-[\w-]{16}[\w-]*|gh[pousr]_\w{20}\w*|xox[abprs]-[\w-]{10}[\w-]*|AKIA[0-9A-Z]{16})/g,
];

/** Most texts are spared those patterns. */
const MAY_HOLD_A_SECRET = /[:=：]|Bearer|Basic|sk-|gh._|xox|AKIA/;

/** Masks credentials: by the name of their field, by their shape, and wherever a known one appears. */
export class Redactor {
  readonly #known = new KnownSecrets(MIN_SECRET_LENGTH);

  constructor(secrets: readonly (string | undefined)[] = []) {
    const variables = Object.entries(process.env).filter(([name]) => SECRET_VARIABLE.test(name));
    this.add([...secrets, ...variables.flatMap(([, value]) => value?.split(',') ?? [])]);
  }

  /** Masks these values too, from now on. */
  add(secrets: readonly (string | undefined)[]): void {
    this.#known.add(secrets.filter((secret) => secret !== undefined));
  }

  text(text: string): string {
    return this.#text(text);
  }

  json(value: unknown): string {
    return JSON.stringify(redactedCopy(value, (text, onSecret) => this.#text(text, onSecret)));
  }

  #text(text: string, onSecret?: (secret: string) => void): string {
    const withoutKnown = this.#known.mask(text);
    if (!MAY_HOLD_A_SECRET.test(withoutKnown)) return withoutKnown;
    const withoutShapes = SECRET_SHAPES.reduce(
      (rest, shape) => rest.replace(shape, `$1${MASK}`),
      withoutKnown,
    );
    return maskFields(withoutShapes, onSecret);
  }
}
