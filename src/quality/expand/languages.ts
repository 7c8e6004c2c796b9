import { SkillRouterError } from '../../common/errors.js';
import { isEnglish } from '../../search/language.js';

/** BCP 47's code for a language that is not known. Asking for it means that of the description. */
export const UNKNOWN_LANGUAGE = 'und';

const BY_SCRIPT = Object.entries({
  ja: /[\p{sc=Hiragana}\p{sc=Katakana}]/u,
  ko: /\p{sc=Hangul}/u,
  zh: /\p{sc=Han}/u,
});

export const languageName = (code: string) =>
  new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code);

/** The usual spelling of a language's code, if it is one. */
export function languageCode(given: string): string | undefined {
  try {
    const [code] = Intl.getCanonicalLocales(given.replaceAll('_', '-'));
    return languageName(code) && code !== UNKNOWN_LANGUAGE ? code : undefined;
  } catch {
    return undefined;
  }
}

/** Each of `lists` holds one code, or several with commas between. */
export function readLanguages(lists: readonly string[]): string[] {
  const codes = lists
    .flatMap((list) => list.match(/[^,，\s]+/g) ?? [])
    .map((given) => {
      const code = languageCode(given);
      if (code) return code;
      throw new SkillRouterError(
        'invalid_config',
        `languages: "${given}" is not a language's code. Use codes such as en, zh or pt-BR.`,
      );
    });
  return [...new Set(codes)];
}

/** For text whose language nobody has stated. */
export function guessLanguage(text: string): string {
  return isEnglish(text)
    ? 'en'
    : (BY_SCRIPT.find(([, script]) => script.test(text))?.[0] ?? UNKNOWN_LANGUAGE);
}
