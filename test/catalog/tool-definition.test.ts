import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { toolDefinition } from 'skill-router';
import { expect, it } from 'vitest';
import { names, openAgent } from '../support/product.js';

const schemaOf = (parameters) => toolDefinition({ name: 'a', parameters }, 'mcp').inputSchema;

it('gives odd names a provider-safe one that dispatch takes back', async () => {
  const odd = ['math.add', 'math_add', 'math add', '生成周报', `${'x'.repeat(70)}1`, `${'x'.repeat(70)}2`];
  const agent = await openAgent({ skills: odd.map((name) => ({ name, effect: 'none', run: () => name })) });
  const result = await agent.route({ query: 'add', k: 10 });

  expect(names(result).sort()).toEqual(odd.toSorted());
  for (const [at, name] of names(result).entries()) {
    const offered = result.tools[at].function.name;
    expect(offered).toMatch(/^[\w-]{1,64}$/);
    expect(await agent.dispatch({ name: offered })).toMatchObject({ skill: name, debug: { data: name } });
  }
});

it('writes each provider’s shape', () => {
  const skill = { name: 'a', description: 'b', examples: ['never sent'] };
  const empty = { type: 'object', properties: {} };
  const named = { name: 'a', description: 'b' };
  expect(toolDefinition(skill, 'openai')).toEqual({
    type: 'function',
    function: { ...named, parameters: empty },
  });
  expect(toolDefinition(skill, 'responses')).toEqual({
    type: 'function',
    ...named,
    parameters: empty,
    strict: false,
  });
  expect(toolDefinition(skill, 'anthropic')).toEqual({ ...named, input_schema: empty });
  expect(toolDefinition(skill, 'mcp')).toEqual({ ...named, inputSchema: empty });
});

it('keeps all of a long description within Chat’s limit on one', () => {
  const description = 'word '.repeat(400).trim();
  const tool = toolDefinition({ name: 'a', description }, 'openai').function;
  expect(tool.description).toHaveLength(1024);
  expect(tool.description + tool.parameters.description).toBe(description);
});

it('mends dialects and old drafts', () => {
  const properties = {
    a: { type: 'float', minimum: 0, exclusiveMinimum: true, required: true },
    b: { type: 'tuple' },
    c: { type: 'any', enum: [], 'x-order': 1 },
    d: { type: 'str', nullable: true },
    e: { $ref: 'https://example.com/schema' },
    type: 'int',
  };
  expect(schemaOf({ $schema: 'x', type: 'dict', properties })).toEqual({
    type: 'object',
    properties: {
      a: { type: 'number', exclusiveMinimum: 0 },
      b: { type: 'array', items: {} },
      c: {},
      d: { type: ['string', 'null'] },
      e: {},
      type: { type: 'integer' },
    },
    required: ['a'],
  });
});

it('flattens combinators at the root', () => {
  const branch = (name) => ({ properties: { [name]: { type: 'string' } }, required: [name] });
  expect(schemaOf({ oneOf: [branch('id'), branch('email')] })).toEqual({
    type: 'object',
    properties: { id: { type: 'string' }, email: { type: 'string' } },
  });
});

it('yields a valid schema from any mixture of keywords', () => {
  const keyword = fc.constantFrom(
    ...'type properties items required enum anyOf allOf $ref minimum nullable dependencies default not'.split(
      ' ',
    ),
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keyword, tie('value'), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('dict', 'array', 'str', '#/properties/type', true, false, null, 1),
      tie('schema'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));
  const ajv = new Ajv2020();
  const isValid = (given) => ajv.validateSchema(schemaOf(given));
  fc.assert(fc.property(schema, isValid), { seed: 1, numRuns: 2000 });
});
