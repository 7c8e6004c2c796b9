import type { DateTime } from 'luxon';
import { SkillError } from 'skill-router';

/** Whole days, both included. */
export interface Period {
  from: string;
  to: string;
}

export const periodField = {
  type: 'string',
  maxLength: 100,
  description:
    'In the user’s words: "last week", "上个月", "last 30 days", "2025-Q1", "2025-03" or "2025-03-01 to 2025-03-15".',
} as const;

export const periodSchema = {
  type: 'object',
  properties: { from: { type: 'string' }, to: { type: 'string' } },
};

const RELATIVE = [
  ['day', 'today|今天|今日', 'yesterday|昨天|昨日', 'the day before yesterday|前天'],
  [
    'week',
    'this week|[本这]个?(周|星期)',
    '(last|previous) week|上个?(周|星期)',
    'the week before last|上上个?(周|星期)',
  ],
  ['month', 'this month|本月|这个?月', '(last|previous) month|上个?月', 'the month before last|上上个?月'],
  ['quarter', 'this quarter|[本这]个?季度?', '(last|previous) quarter|上个?季度?'],
  ['year', 'this year|今年', '(last|previous) year|去年', 'the year before last|前年'],
] as const;
const FORMATS = [
  ['day', 'yyyy-M-d', 'yyyy/M/d', "yyyy'年'M'月'd'日'", 'LLLL d yyyy'],
  ['month', 'yyyy-M', 'yyyy/M', "yyyy'年'M'月'", 'LLLL yyyy', 'LLL yyyy', 'LLLL', "M'月'"],
  ['quarter', "yyyy-'q'q", "'q'q yyyy", "yyyy'年第'q'季度'"],
  ['year', 'yyyy', "yyyy'年'"],
] as const;

/** A period as people say it, in their time zone. Weeks start on Monday. */
export async function readPeriod(said: string, timeZone: string): Promise<Period> {
  const { DateTime } = await import('luxon');
  const now = DateTime.now().setZone(timeZone);

  function span(text: string): DateTime[] | undefined {
    const days = Number(text.match(/^(?:(?:the )?(?:last|past) |最?近|过去) ?(\d{1,4}) ?(?:days|天)$/)?.[1]);
    if (days > 0) return [now.minus({ days: days - 1 }), now];
    for (const [unit, ...wordings] of RELATIVE) {
      const ago = wordings.findIndex((wording) => new RegExp(`^(${wording})$`).test(text));
      if (ago >= 0) return [now.minus({ [unit]: ago }).startOf(unit), now.minus({ [unit]: ago }).endOf(unit)];
    }
    for (const [unit, ...formats] of FORMATS) {
      const start = formats
        .map((format) => DateTime.fromFormat(text, format, { zone: timeZone, locale: 'en' }))
        .find(({ isValid }) => isValid);
      // A month without a year is the latest of that name.
      const latest = start && start > now && !/\d{4}/.test(text) ? start.minus({ years: 1 }) : start;
      if (latest) return [latest, latest.endOf(unit)];
    }
    return undefined;
  }

  const ends = said
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/,|份/g, '')
    .trim()
    .split(/ to |\s*(?:\.\.|~|到|至)\s*/)
    .map(span);
  const [from, to] = [ends[0]?.[0].toISODate(), ends.at(-1)?.[1].toISODate()];
  if (from && to && from <= to && ends.length <= 2) return { from, to };
  throw new SkillError(`"${said}" is not a period that is understood.`, {
    hint: periodField.description,
    noEffect: true,
  });
}
