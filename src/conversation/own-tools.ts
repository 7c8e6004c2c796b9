import { FALLBACK_NAME, READER_NAME } from '../catalog/skill.js';
import { MIN_CANDIDATES } from '../routing/contract.js';
import type { CallerRouter } from './caller-router.js';
import type { GivenTool } from './catalogs.js';

/** A list of this many tools or fewer is not worth cutting. */
const MIN_TOOLS = 16;
/** Beside MCP tools, up to this many others are taken for the agent's own. More are a catalog. */
const FEW = 32;

/** Names that end a run or hand it on. No user asks for them, and the agent is stuck without. */
const CONTROL =
  /^((transfer|handoff|handover)(back)?to|handoff|delegate(to|work|task)|(submit|provide|give)?final(answer|result|output|response)|(submitanswer|finish|finishtask|done|terminate|taskcomplete|attemptcompletion|structuredoutput|setmodelresponse|json|extract\d+)$)/;

/** Frameworks' own functions. Some of the names are common, so a family counts when several of it are there. */
const FAMILIES = [
  'Bash BashOutput KillShell PowerShell Read Write Edit MultiEdit NotebookEdit Glob Grep LS LSP Task Agent TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop TodoWrite WebFetch WebSearch Skill ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode',
  'exec_command write_stdin shell shell_command apply_patch update_plan view_image request_user_input spawn_agent send_input wait_agent close_agent list_mcp_resources list_mcp_resource_templates read_mcp_resource',
  'bash read write edit patch glob grep list task todowrite todoread webfetch websearch skill question',
  'write_todos ls read_file write_file edit_file glob grep execute task',
  'run_shell_command read_many_files replace google_web_search web_fetch save_memory grep_search glob',
].map((names) => names.split(' '));
const SEVERAL = 4;
/** These are an agent's hands wherever they appear. */
const BUILT_IN = new Set(
  'exec_command write_stdin shell shell_command apply_patch update_plan bash Bash run_shell_command str_replace_editor str_replace_based_edit_tool write_todos TodoWrite ToolSearch tool_search load_skill'.split(
    ' ',
  ),
);

const IDENTIFIER = /[_.-]|\p{Ll}\p{Lu}/u;

/** Codex keeps its own functions in a namespace of this name. */
const isFromServer = ({ name, shortName }: GivenTool) =>
  shortName ? !name.startsWith('functions__') : name.startsWith('mcp__');

function wordsIn(prompt: string): Set<string> {
  const runs = (prompt.match(/[\w.-]+/g) ?? []).map((run) => run.replace(/\.$/, ''));
  return new Set([...runs, ...runs.flatMap((run) => (run.includes('.') ? run.split('.') : []))]);
}

function mentionsIn(prompt: string): (tool: GivenTool) => boolean {
  const words = wordsIn(prompt);
  return ({ name, shortName = name.replace(/^mcp__.+?__/, '') }) =>
    words.has(name) ||
    // Many servers have a `search`, and many prompts have the word.
    (words.has(shortName) && (IDENTIFIER.test(shortName) || prompt.includes(`\`${shortName}\``))) ||
    (/[^\w.-]/.test(name) && prompt.includes(name));
}

/** Those of our own skills that a system prompt names. */
export function skillsNamedIn(prompt: string, catalog: CallerRouter['catalog']): string[] {
  return [...wordsIn(prompt)].flatMap((word) => catalog.find(word)?.name ?? []);
}

/** The tools that belong to the agent itself, and stay whatever the user asks. */
export function ownTools(
  tools: readonly (GivenTool & { always?: boolean })[],
  systemPrompt: string,
): string[] {
  const plainName = ({ name, shortName }: GivenTool) => shortName ?? name;
  const others = tools.filter((tool) => !isFromServer(tool));
  const present = new Set(others.map(plainName));
  const families = new Set(
    FAMILIES.filter((names) => present.intersection(new Set(names)).size >= SEVERAL).flat(),
  );
  const isKnown = (name: string) =>
    BUILT_IN.has(name) || families.has(name) || CONTROL.test(name.toLowerCase().replace(/[_-]/g, ''));

  const known = others.filter((tool) => isKnown(plainName(tool)));
  const areAllOwn = others.length < tools.length && others.length - known.length <= FEW;
  const isNamed = mentionsIn(systemPrompt);
  const own = [...(areAllOwn ? others : known), ...tools.filter((tool) => tool.always || isNamed(tool))];
  return [...new Set(own.map(({ name }) => name))];
}

/** Why a list should pass whole, if it should. `own` is what `ownTools` made of its `routable` part. */
export function reasonNotToCut(
  { count, routable, own }: { count: number; routable: readonly GivenTool[]; own: readonly string[] },
  minTools = MIN_TOOLS,
): string | undefined {
  if (count <= Math.max(minTools, MIN_CANDIDATES)) return 'too few to cut';
  if (routable.some(({ name }) => name === FALLBACK_NAME || name === READER_NAME)) return 'already routed';
  return own.length >= routable.length ? 'nothing to cut' : undefined;
}
