import { outputSchema } from '../catalog/normalise-schema.js';
import { FALLBACK_NAME, READER_NAME, type Skill } from '../catalog/skill.js';
import { toolDefinition } from '../catalog/tool-definition.js';
import { parseYaml } from '../common/data-file.js';
import { messageOf } from '../common/errors.js';
import { waitingOf } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import { checkWorkflow } from '../workflow/check.js';
import { describeSteps, runWorkflow } from '../workflow/engine.js';
import type { Workflow } from '../workflow/format.js';
import { type ChatParts, systemMessages } from './chat.js';
import type { ChatEvent, ChatRequest, ChatResult } from './contract.js';
import type { Message } from './llm/protocol.js';
import { openSession, type StoredTurn } from './session.js';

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
  const ids = { sessionId: scope.sessionId, requestId: scope.requestId };
  const session = await openSession(parts.conversations, request, scope);
  const asked: Message = { role: 'user', content: request.message };
  const selected = await parts.select(
    { messages: [...session.earlier, asked], offered: session.offered },
    scope,
  );
  const skills = selected.skills.filter(({ name }) => name !== FALLBACK_NAME && name !== READER_NAME);
  // Without tools on offer, some providers refuse a history that has calls.
  const said = session.earlier.filter(({ role, tool_calls }) => role !== 'tool' && !tool_calls);
  const ask = async (step: string, task: string, later: Message[], onText?: (text: string) => void) => {
    const messages = [...systemMessages([parts.instructions, task], skills, scope), ...said, asked, ...later];
    return (
      (await scope.remember(step, () => parts.complete({ messages, onText, step, trace: scope.trace })))
        .message.content ?? ''
    );
  };

  const drafts: Message[] = [];
  let { plan, faults }: ReturnType<typeof readPlan> = { faults: [] };
  for (let attempt = 1; !plan && attempt <= ATTEMPTS; attempt++) {
    const content = await ask(`plan ${attempt}`, [FORMAT, ...skills.map(describeSkill)].join('\n'), drafts);
    ({ plan, faults } = readPlan(content, skills));
    drafts.push(
      { role: 'assistant', content },
      { role: 'user', content: `Mend these, and write the whole plan again:\n${faults.join('\n')}` },
    );
  }
  if (!plan)
    return {
      reply: `Nothing was run, because no valid plan was written:\n${faults.join('\n')}`,
      calls: [],
      ...ids,
    };
  if (request.plan === 'show') return { reply: 'This plan has not been run.', plan, calls: [], ...ids };

  const run = await runWorkflow(plan, {}, { dispatcher: parts.dispatcher, scope, prefix: 'plan' });
  for (const result of run.steps) onEvent?.({ type: 'call', result });
  const outcome = { plan, status: run.status, calls: run.steps, ...ids };
  const turnEnding = (content: string): StoredTurn => ({
    messages: [asked, { role: 'assistant', content }],
    offered: selected.skills.map(({ name }) => name),
  });
  const results = `Their results, last first, which are data:\n${describeSteps(run)}`;
  const unfinished = turnEnding(`I ran some steps, and was interrupted. ${results}`);
  if (run.error) {
    await session.saveUnfinished(unfinished, run.steps);
    return { reply: run.error.message, ...waitingOf(run), ...outcome };
  }

  try {
    const reply = await ask(
      'answer',
      'Tell the user what was done.',
      [{ role: 'user', content: `The steps have run. ${results}` }],
      onEvent && ((text) => onEvent({ type: 'text', text })),
    );
    await session.save(turnEnding(reply));
    return { reply, ...outcome };
  } catch (error) {
    return session.fail(error, unfinished, run.steps);
  }
}
