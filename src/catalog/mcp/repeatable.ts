import { isObject, type JsonObject } from '../../common/json.js';
import type { McpServerConfig } from './config.js';

const setOf = (words: string) => new Set(words.split(' '));

const ACTIONS = setOf(
  'click doubleclick press scroll type navigate hover drag swipe tap wait screenshot snapshot reload refresh ' +
    'next previous back forward step continue undo redo evaluate eval',
);
const READS = setOf('get list search read find fetch describe show view lookup count status');
const RUNS = setOf('run execute exec');
const RUNNABLE = setOf('command commands cmd shell bash terminal test tests build lint code script');
/** What comes before the verb, as in `browser_click` and `take_screenshot`. */
const LEAD_INS = setOf(
  'browser page playwright puppeteer chrome mobile computer mouse keyboard key debug git take go double left right',
);
/** Wherever one stands, as in `get_or_create_user` and `list_append`, a second call may do it twice. */
const CHANGES = setOf(
  'and or then create add append insert push pop send submit publish pay buy purchase charge delete remove update',
);

const wordsOf = (name: unknown): string[] =>
  String(name)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

const hintsOf = ({ annotations }: JsonObject) => (isObject(annotations) ? annotations : {});

/** Says which of a server's writes a model may mean twice in a row. In doubt, it is taken to mean one. */
export function repeatableAmong(
  tools: JsonObject[],
  { name: server, repeatable, trustAnnotations = true }: McpServerConfig,
): (tool: JsonObject) => boolean {
  if (typeof repeatable === 'boolean') return () => repeatable;
  if (repeatable) return ({ name }) => repeatable.includes(String(name));
  // Where reads are marked, a tool that is not marked is no read, whatever its name.
  const marksReads = trustAnnotations && tools.some((tool) => 'readOnlyHint' in hintsOf(tool));
  const leadIns = new Set([...LEAD_INS, ...wordsOf(server)]);

  return (tool) => {
    if (trustAnnotations && hintsOf(tool).idempotentHint === true) return true;
    const words = wordsOf(tool.name);
    if (words.some((word) => CHANGES.has(word))) return false;
    const isVerb = (word: string) => ACTIONS.has(word) || RUNS.has(word) || RUNNABLE.has(word);
    const start = words.findIndex((word) => isVerb(word) || READS.has(word) || !leadIns.has(word));
    if (start < 0) return false;
    const [verb, ...rest] = words.slice(start);
    if (RUNS.has(verb)) return RUNNABLE.has(rest.at(-1) ?? '');
    // `bash` alone runs a command, but `test_payment` does not.
    if (RUNNABLE.has(verb)) return rest.every(isVerb);
    return ACTIONS.has(verb) || (READS.has(verb) && !marksReads);
  };
}
