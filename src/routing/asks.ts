const POLITE =
  /\b(?:please|pls|(?:can|could|would) you|i (?:need|want|would like)|i'd like|you (?:must|should|need to)|your (?:task|job)|make sure)\b|请|帮我|麻烦/i;
const COMMANDS =
  `add book build calculate cancel check close convert create delete draft email export fetch file find
  generate get give list look make mark message move open order post pull put refund remind remove rename restart run
  save schedule search send set share show summarise summarize tell translate update upload write`.split(
    /\s+/,
  );
const COMMAND = `(?<=^|[.!?:;,\\n]\\s?|\\b(?:just|now|so|then) )(?:${COMMANDS.join('|')})\\s`;
const OPENING = `(?:${POLITE.source}|${COMMAND})`;

/** From its opening words to the end of its sentence. */
const ASK = new RegExp(`${OPENING}(?:[^.!?。！？\\n]|\\.(?=\\S)){0,250}`, 'gi');

export const isPoliteRequest = (sentence: string) => POLITE.test(sentence);

/** The parts of a text that are worded as requests or commands. */
export const asksIn = (text: string): string[] => text.match(ASK) ?? [];
