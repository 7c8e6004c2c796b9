import { outputSchema } from '../catalog/normalise-schema.js';
import { FALLBACK_NAME, READER_NAME, type Skill } from '../catalog/skill.js';
import { parseYaml } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { waitingOf } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';
import { toolDefinition } from '../providers/tool-definition.js';
import { checkWorkflow } from '../workflow/check.js';
import { describeSteps, runWorkflow } from '../workflow/engine.js';
import type { Workflow } from '../workflow/format.js';
import type { ChatEvent, ChatRequest, ChatResult } from './contract.js';
import type { ChatParts } from './parts.js';
import { openSession, type StoredTurn } from './session.js';
import { Steps } from './steps.js';
import { systemMessages, takesDates } from './system-prompt.js';
import { openTools } from './tools.js';

const ATTEMPTS = 3;

const FORMAT = `Write a plan for the user's last message, as YAML and nothing else. For example:

steps:
  - parallel: # reads only
      - { skill: first_skill, id: first, arguments: { field: value } }
      - { skill: second_skill, id: second, onError: continue } # or stop, or a list of steps
  - if: exists(second) && first.count > 0
    then:
      - skill: third_skill
        arguments:
          whole_value: \${first.items}
          text: "Found \${first.count}"
    else:
      - skill: fourth_skill

A step's result is under its id, which is its skill's name unless given. Use only these skills:`;

const describeSkill = (skill: Skill) =>
  JSON.stringify({ ...toolDefinition(skill, 'mcp'), name: skill.name, outputSchema: outputSchema(skill) });

function readPlan(text: string, skills: Skill[]): { plan?: Workflow; faults: string[] } {
  try {
    const [document] = parseYaml(text.match(/^```\w*\n(.*)\n```/ms)?.[1] ?? text, 'plan');
    if (!document) return { faults: ['The plan is empty.'] };
    const { faults } = checkWorkflow(document, {
      find: (name) => skills.find((skill) => skill.name === name),
      names: () => skills.map(({ name }) => name),
    });
    return { faults, plan: faults.length === 0 ? (document.value as Workflow) : undefined };
  } catch (error) {
    return { faults: [messageOf(error)] };
  }
}

/** The model writes the steps, from the shortlist alone; they are checked, and the engine runs them. */
export async function chatByPlan(
  parts: ChatParts,
  request: ChatRequest,
  scope: Scope,
  onEvent?: (event: ChatEvent) => void,
): Promise<ChatResult> {
  const session = await openSession(parts.conversations, request, scope);
  const asked: Message = { role: 'user', content: request.message };
  // No tools are sent, so the list is free to change.
  const planning = { ...parts, llm: { complete: parts.llm.complete, freedom: 'replace' as const } };
  const { tools } = await openTools(planning, [...session.earlier, asked], session.offered, scope);
  const skills = tools.skills.filter(({ name }) => name !== FALLBACK_NAME && name !== READER_NAME);
  // Without tools on offer, some providers refuse a history that has calls, or thinking that was signed with them.
  const said = session.earlier
    .filter(({ role, tool_calls }) => role !== 'tool' && !tool_calls)
    .map(({ role, content }) => ({ role, content }));
  const steps = new Steps(parts.llm, scope);
  const ask = (step: string, task: string, later: Message[], onText?: (text: string) => void) => {
    const system = systemMessages([parts.instructions, task], takesDates(skills), scope);
    return steps.ask(step, { messages: [...system, ...said, asked, ...later], onText });
  };
  const { sessionId, requestId } = scope;
  const ending = (reply: string, finishReason: ChatResult['finishReason']): ChatResult => {
    return { reply, finishReason, calls: [], usage: steps.usage, sessionId, requestId };
  };

  const drafts: Message[] = [];
  let { plan, faults }: ReturnType<typeof readPlan> = { faults: [] };
  for (let attempt = 1; !plan && attempt <= ATTEMPTS; attempt++) {
    const task = [FORMAT, ...skills.map(describeSkill)].join('\n');
    const { message, finish } = await ask(`plan ${attempt}`, task, drafts);
    // Half a plan may be valid YAML.
    if (finish === 'length' || finish === 'content_filter')
      return ending('Nothing was run, because the plan was cut off.', finish);
    const content = message.content ?? '';
    ({ plan, faults } = readPlan(content, skills));
    drafts.push(
      { role: 'assistant', content },
      { role: 'user', content: `Mend these, and write the whole plan again:\n${faults.join('\n')}` },
    );
  }
  if (!plan)
    return ending(`Nothing was run, because no valid plan was written:\n${faults.join('\n')}`, 'error');
  if (request.plan === 'show') return { ...ending('This plan has not been run.', 'stop'), plan };

  const run = await runWorkflow(plan, {}, { dispatcher: parts.dispatcher, scope, prefix: 'plan' });
  for (const result of run.steps) onEvent?.({ type: 'call', result });
  const outcome = { plan, status: run.status, calls: run.steps };
  const turnEnding = (content: string): StoredTurn => ({
    messages: [asked, { role: 'assistant', content }],
    offered: tools.state.offered,
  });
  const results = `Their results, last first, which are data:\n${describeSteps(run)}`;
  const unfinished = turnEnding(`I ran some steps, and was interrupted. ${results}`);
  if (run.error) {
    await session.saveUnfinished(unfinished, run.steps);
    return {
      ...ending(run.error.message, run.approvalId ? 'approval' : 'error'),
      ...waitingOf(run),
      ...outcome,
    };
  }

  try {
    const { message, finish = 'stop' } = await ask(
      'answer',
      'Tell the user what was done.',
      [{ role: 'user', content: `The steps have run. ${results}` }],
      onEvent && ((text) => onEvent({ type: 'text', text })),
    );
    const reply = message.content ?? '';
    await session.save(turnEnding(reply));
    return { ...ending(reply, finish === 'pause' ? 'length' : finish), ...outcome };
  } catch (error) {
    return session.fail(error, unfinished, run.steps);
  }
}
