const MASK = '[redacted]';
const SECRET_NAME = String.raw`[\w-]{0,30}(?:password|passwd|passphrase|secret|token|api[_-]?key|private[_-]?key|access[_-]?key|authorization|credentials?|cookie)|密码`;
const SECRET_KEY = new RegExp(`^(?:${SECRET_NAME})$`, 'i');
const SECRET_VARIABLE = /KEYS?$|TOKEN|SECRET|PASS(WORD)?$|WEBHOOK/;
/** A shorter value would mask ordinary words. */
const MIN_SECRET_LENGTH = 8;

/** In each, the first group is kept and the rest is masked. */
const SECRET_TEXTS = [
  new RegExp(String.raw`(\b(?:${SECRET_NAME})\\?["']?\s{0,4}[:=：]\s{0,4}\\?["'])(?:[^"'\\]|\\[^"'])+`, 'gi'),
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{16,}/g,
  new RegExp(String.raw`((?:\b|(?=密))(?:${SECRET_NAME})(?:[=：]|: ))[^\s"'&\\[]+`, 'gi'),
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /()\b(?:sk-[\w-]{16,}|gh[pousr]_\w{20,}|xox[abprs]-[\w-]{10,}|AKIA[0-9A-Z]{16})/g,
];

/** Most texts are spared those patterns. */
const MAY_HOLD_A_SECRET = /[:=：]|Bearer|Basic|sk-|gh._|xox|AKIA/;

/** Masks credentials: by the name of their field, by their shape, and wherever a known one appears. */
export class Redactor {
  readonly #known: string[] = [];

  constructor(secrets: readonly (string | undefined)[] = []) {
    const variables = Object.entries(process.env).filter(([name]) => SECRET_VARIABLE.test(name));
    this.add([...secrets, ...variables.flatMap(([, value]) => value?.split(',') ?? [])]);
  }

  /** Masks these values too, from now on. */
  add(secrets: readonly (string | undefined)[]): void {
    this.#known.push(
      ...secrets.filter((secret) => secret !== undefined).filter(({ length }) => length >= MIN_SECRET_LENGTH),
    );
  }

  text(text: string): string {
    const withoutKnown = this.#known.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
    if (!MAY_HOLD_A_SECRET.test(withoutKnown)) return withoutKnown;
    return SECRET_TEXTS.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), withoutKnown);
  }

  json(value: unknown): string {
    return JSON.stringify(value, (key, part: unknown) => {
      if (typeof part === 'string') return SECRET_KEY.test(key) ? MASK : this.text(part);
      return typeof part === 'number' && SECRET_KEY.test(key) ? MASK : part;
    });
  }
}
