import { defineSkill, type Skill } from 'skill-router';
import { periodField, periodSchema, readPeriod } from './period.js';

const HEADINGS = {
  english: { done: 'Done', next: 'Next', risks: 'Risks', none: 'None' },
  chinese: { done: '已完成', next: '下一步计划', risks: '风险', none: '无' },
};

const items = (description: string) =>
  ({ type: 'array', items: { type: 'string' }, maxItems: 200, description }) as const;

/** The three reports differ only in their wording and their period. */
export function reportSkill({
  titles,
  usualPeriod,
  ...wording
}: Pick<Skill, 'name' | 'description' | 'examples' | 'notFor'> & {
  titles: Record<keyof typeof HEADINGS, string>;
  usualPeriod: string;
}): Skill {
  return defineSkill({
    ...wording,
    parameters: {
      type: 'object',
      properties: {
        done: { ...items('What was done.'), minItems: 1 },
        next: items('What is planned.'),
        risks: items('Problems and risks.'),
        period: { ...periodField, default: usualPeriod },
      },
      required: ['done'],
      additionalProperties: false,
    },
    output: {
      type: 'object',
      properties: { title: { type: 'string' }, markdown: { type: 'string' }, period: periodSchema },
    },
    effect: 'none',
    summaryLimit: 800,
    mock: {
      title: titles.english,
      markdown: `# ${titles.english}`,
      period: { from: '2025-01-06', to: '2025-01-06' },
    },
    async run({ done, next = [], risks = [], period: said = usualPeriod }, { timeZone }) {
      const language = /\p{sc=Han}/u.test([said, ...done, ...next, ...risks].join()) ? 'chinese' : 'english';
      const words = HEADINGS[language];
      const period = await readPeriod(said, timeZone);
      const title = `${titles[language]} ${[...new Set([period.from, period.to])].join(' – ')}`;
      const section = (heading: string, lines: string[]) =>
        [
          `## ${heading}`,
          ...(lines.length > 0 ? lines : [words.none]).map((line) => `- ${line.replace(/\s*\n\s*/g, ' ')}`),
        ].join('\n');
      const markdown = [
        `# ${title}`,
        section(words.done, done),
        section(words.next, next),
        section(words.risks, risks),
      ].join('\n\n');
      return { title, markdown, period };
    },
    summarize: ({ markdown }) => markdown,
  });
}
