import { reportSkill } from './_shared/report.js';

export default reportSkill({
  name: 'generate_monthly_report',
  description:
    'Writes the monthly work report. Use for a review of a month’s results and plans. ' +
    'Not for a day or a week, or for sending it. Returns Markdown: done, next, risks.',
  examples: [
    'write my monthly report',
    'prepare the month-end review for management',
    'recap our achievements and issues in March, and the goals for April',
    '生成这个月的月报',
    '写一份三月份的月度总结',
    '把上个月的工作成果和下月计划整理成汇报',
  ],
  titles: { english: 'Monthly report', chinese: '月报' },
  usualPeriod: 'this month',
});
