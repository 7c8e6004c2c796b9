import { reportSkill } from './_shared/report.js';

export default reportSkill({
  name: 'generate_daily_report',
  description:
    'Writes the daily work report. Use for a summary of one day’s work, or a stand-up note. ' +
    'Not for a week or a month, or for sending it. Returns Markdown: done, next, risks.',
  examples: [
    'write my daily report',
    'put together an end-of-day summary of what I did',
    'draft a stand-up update from yesterday’s work',
    'EOD recap for my manager',
    '帮我写一份日报',
    '快下班了，整理一下今日工作小结',
    '昨天的工作日报还没交',
  ],
  titles: { english: 'Daily report', chinese: '日报' },
  usualPeriod: 'today',
});
