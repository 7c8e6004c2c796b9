// Skills whose `args` are typed from a Zod, Valibot, ArkType or JSON schema.
import { type } from 'arktype';
import { defineSkill } from 'skill-router';
import * as v from 'valibot';
import { z } from 'zod';

export default [
  defineSkill({
    name: 'plan_stay',
    description: 'Works out the day on which a stay ends.',
    parameters: z.object({ from: z.coerce.date(), nights: z.int().min(1).default(1) }),
    output: z.object({ until: z.date().transform((day) => day.toISOString().slice(0, 10)) }),
    effect: 'none',
    run: ({ from, nights }) => ({ until: new Date(from.getTime() + nights * 86_400_000) }),
    summarize: ({ until }) => `Until ${until.replaceAll('-', '/')}.`,
  }),
  defineSkill({
    name: 'count_words',
    description: 'Counts the words in a text.',
    parameters: v.object({
      text: v.pipe(
        v.string(),
        v.transform((text) => text.split(/\s+/)),
      ),
    }),
    effect: 'none',
    run: async ({ text }) => text.filter(Boolean).length,
    summarize: (count) => `${count.toFixed()} words.`,
  }),
  defineSkill({
    name: 'repeat_text',
    description: 'Repeats a text.',
    parameters: type({ text: 'string', times: '1 <= number.integer <= 10 = 2' }),
    effect: 'none',
    run: ({ text, times }) => text.repeat(times),
  }),
  defineSkill({
    name: 'list_fields',
    description: 'Names the fields that it is given, whatever they are.',
    parameters: { type: 'object' },
    effect: 'none',
    run: (args) => Object.keys(args).filter((name) => args[name] !== null),
  }),
];
