import { inWords } from '../../search/terms.js';

const wordsIn = (text: string) => new Set(text.split(/\s+/));

const VERBS =
  wordsIn(`accept activate add adjust analyse analyze answer append apply approve archive ask assess assign attach
  authenticate authorize block book browse build buy calculate call cancel capture change check choose classify clean clear
  click clone close collect combine commit compare compile complete compose compress compute configure confirm connect convert
  copy count crawl create deactivate decode decrypt delete deploy describe detect disable disconnect discover display download
  draft drag draw edit enable encode encrypt estimate evaluate execute explain explore export extract fetch fill filter find fix
  follow forecast format forward generate get grant greet identify import insert inspect install invite join launch list load
  locate lock log login logout look lookup make manage mark measure merge modify monitor move navigate notify open optimize order
  parse pause pay place plan play post predict prepare press preview print publish pull push put query rank rate read
  recommend record refresh refund register reject reload remind remove rename render replace reply request reserve reset resize
  resolve restart restore resume retrieve review revoke rotate run save scan schedule scrape scroll search select sell send set
  share show sign simulate solve sort split start stop store submit subscribe suggest summarise summarize switch sync take tell
  test toggle track train transcribe transfer translate trigger turn type unlock unsubscribe update upgrade upload upsert
  validate verify view wait watch write`);
const VAGUE =
  wordsIn(`action api call common data do execute func function general get handle handler helper info item main manage
  manager misc process query request run stuff task test thing tool util utils`);
const ABBREVIATIONS =
  wordsIn(`acct addr amt calc cfg chk cnt conf conv cust del dept doc exec gen img inv mgmt mgr msg mtg num
  prod qry qty req res rpt snd srch svc tmp txn upd usr`);
/** Short forms that are better known than what they stand for. */
const WELL_KNOWN = wordsIn(
  'crm css csv dns ftp gps html http https jpg llm mcp npm pdf php png pr rss sdk sms smtp sql ssh ssl svg tcp tls xml',
);

/** What is wrong with a name, and its mend. The part before a dot or two underscores is a namespace. */
export function nameFaults(name: string): { rule: string; message: string; mend: string }[] {
  const words = inWords(name.split(/__|[./:]/).at(-1) ?? name)
    .toLowerCase()
    .replace(/\d+/g, '')
    .split(' ')
    .filter(Boolean);
  if (words.some((word) => /[^a-z]/.test(word))) return [];
  const short = words.filter(
    (word) => ABBREVIATIONS.has(word) || (/^[^aeiouy]{2,}$/.test(word) && !WELL_KNOWN.has(word)),
  );
  if (short.length > 0)
    return [
      {
        rule: 'name-abbreviated',
        message: `The name abbreviates: ${short.join(', ')}.`,
        mend: 'Spell the words out.',
      },
    ];
  if (words.every((word) => VAGUE.has(word)) || (words.length === 1 && VERBS.has(words[0]))) {
    return [
      {
        rule: 'name-vague',
        message: 'The name does not say what it acts on.',
        mend: 'Name the action and its object, as in get_weather.',
      },
    ];
  }
  const isVerbFirst = VERBS.has(words[0]) || (VERBS.has(words[1]) && words.length > 2);
  return isVerbFirst
    ? []
    : [
        {
          rule: 'name-not-verb-first',
          message: 'The name does not start with a verb.',
          mend: 'Start with one, after any domain, as in sales_get_summary.',
        },
      ];
}
