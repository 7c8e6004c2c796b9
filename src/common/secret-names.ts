import { LRUCache } from 'lru-cache';

export const MASK = '[redacted]';

const CJK = '密码|密碼|密钥|密鑰|秘钥|私钥|私鑰|金鑰|口令|令牌|凭据|パスワード';
/** Every secret name holds one of these, so all other names are passed over quickly. */
export const SECRET_STEMS = `pass|pwd|secret|token|key|auth|credential|cookie|jwt|${CJK}`;
const STEM = new RegExp(SECRET_STEMS, 'i');
const MAX_NAME_LENGTH = 100;

const anyOf = (words: string) => `(?:${words.replaceAll(' ', '|')})`;

// These are matched against a name's words, in lower case and joined by "_".
const ANYWHERE = new RegExp(`pass_?(?:word|wd|phrase|code)|(?:pwd|secrets?|credentials?)(?:_|$)|${CJK}`);
const ABOUT_A_SECRET = new RegExp(
  `(?:_${anyOf('name names length policy url uri path file type count at required enabled arn')}|长度|策略|规则)$`,
);
const FORM = new RegExp(
  `(?:_${anyOf('value values confirm confirmation hash string header pem hex base b data json list new old')})+$`,
);
const KEY_KINDS = anyOf('api access secret private ssh auth app master signing encryption license session');
const TOKEN_KINDS = anyOf('api access refresh auth oauth bearer session secret id bot device');
const AT_THE_END = new RegExp(
  `(?:(?:^|_)(?:keys?|pass|auth)|${KEY_KINDS}keys?|token|(?:^|${TOKEN_KINDS}_?)tokens|authorization|cookies?|jwt)$`,
);
/** A key is taken for a secret unless it is of a kind that is known to be none: any product may name its own. */
const PLAIN_KEYS = anyOf(
  'sort primary foreign partition range row column field unique composite index lookup group order shard hash ' +
    'issue project epic parent ticket space board item record object file s bucket cache idempotency dedup routing ' +
    'public translation message label config setting flag feature metric tag map hot shortcut modifier ctrl alt shift meta',
);
const PLAIN_TOKENS = anyOf('page next continuation pagination cursor sync max stop bos eos pad per first');
const PLAIN = new RegExp(
  `(?:^|_)(?:${PLAIN_KEYS}_keys?|${PLAIN_TOKENS}_?token|(?:boarding|first|second|day)_pass)$`,
);

function judge(name: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, '_')
    .toLowerCase()
    .replace(/\P{L}+/gu, '_')
    .replace(/^_|_$/g, '');
  if (ANYWHERE.test(words)) return !ABOUT_A_SECRET.test(words);
  const subject = words.replace(FORM, '');
  return AT_THE_END.test(subject) && !PLAIN.test(subject);
}

const judged = new LRUCache<string, boolean>({ max: 1000, memoMethod: judge });

/** Whether a field of this name, in any case style, holds a password, token or key. */
export function isSecretName(name: string): boolean {
  const ending = name.slice(-MAX_NAME_LENGTH);
  return STEM.test(ending) && judged.memo(ending);
}

/** Under a secret name, a number may still be a count. */
export const countsTokens = (name: string) => /tokens$/i.test(name);
