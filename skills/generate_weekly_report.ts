import { reportSkill } from './_shared/report.js';

export default reportSkill({
  name: 'generate_weekly_report',
  description:
    'Writes the weekly work report. Use for a summary of a week’s progress and plans. ' +
    'Not for a day or a month, or for sending it. Returns Markdown: done, next, risks.',
  examples: [
    'write my weekly report',
    'it is Friday, sum up what we got done this week',
    'draft the week’s status update with blockers and next steps',
    '生成本周的周报',
    '写一份周报',
    '周报还没写',
    '总结这周的工作和后续计划',
    '该交每周的工作汇报了',
  ],
  titles: { english: 'Weekly report', chinese: '周报' },
  usualPeriod: 'this week',
});
