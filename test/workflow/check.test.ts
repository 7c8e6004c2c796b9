import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { workflowShape } from '../../src/workflow/format.js';
import { folder } from '../support/files.js';
import { openAgent } from '../support/product.js';

const skills = [
  { name: 'count', effect: 'read', output: { properties: { total: { type: 'number' } } } },
  {
    name: 'post',
    parameters: { properties: { text: { type: 'string' }, times: { type: 'integer' } }, required: ['text'] },
  },
];

it.each([
  ['- skill: cont', ':3: no skill named "cont" is available. Did you mean "count"?'],
  ['- skill: count\n- skill: post', ':4: post: "text" is required'],
  ['- skill: post\n  arguments:\n    text: a\n    times: many', ':6: post: "times" must be integer'],
  [
    '- skill: post\n  arguments:\n    text: a\n    time: ${session.n}',
    ':6: post: "time" is not a known field',
  ],
  [
    '- skill: post\n  arguments:\n    text: ${count.total}\n- skill: count',
    ':5: "count" has not run by then',
  ],
  [
    '- skill: count\n- if: count.totl > 1\n  then: [{skill: count, id: b}]',
    ':4: "count" has no field "totl". Did you mean "total"?',
  ],
  ['- skill: post\n  arguments:\n    text: ${input.x}', ':5: "input" has no field "x"'],
  ['- skill: post\n  arguments:\n    text: ${process.exit(1)}', ':5: this expression cannot be read'],
  ['- parallel:\n  - skill: count\n  - skill: post\n    arguments: {text: a}', ':5: post may write'],
  ['- skill: count\n- skill: count', ':4: the id "count" is taken'],
  ['- skill: count\n  onErorr: stop', ':4: "steps.0.onErorr" is not a known field. Did you mean "onError"?'],
  ['- skill: other', ':1: these workflows form a cycle: flow → other → flow'],
])('refuses %j on loading', async (steps, message) => {
  const other = `steps: [{skill: ${steps.includes('other') ? 'flow' : 'count'}}]`;
  const root = folder({ 'flow.workflow.yaml': `name: flow\nsteps:\n${steps}`, 'other.workflow.yaml': other });
  await expect(openAgent({ skills: [...skills, root] })).rejects.toThrow(`.workflow.yaml${message}`);
});

it('publishes the schema that it checks by', () => {
  expect(JSON.parse(readFileSync('docs/workflow.schema.json', 'utf8'))).toMatchObject(workflowShape.schema);
});
