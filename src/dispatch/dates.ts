import type { TokenParser } from 'luxon';
import { requireNow } from '../common/package.js';

const DATES = [
  'y-M-d',
  'y/M/d',
  'y.M.d',
  "y'年'M'月'd'日'",
  "y'年'M'月'd'号'",
  'yyyyMMdd',
  'LLLL d y',
  'LLL d y',
  'd LLLL y',
  'd LLL y',
];
const DAY_OR_MONTH_FIRST = ['/', '-', '.'].flatMap((mark) => [
  `d${mark}M${mark}yyyy`,
  `M${mark}d${mark}yyyy`,
]);
const TIMES = ['H:mm', 'H:mm:ss', 'H:mm:ss.u', 'h:mm a', "H'点'", "H'点'm'分'"];
const MAX_LENGTH = 40;

/** Building a parser takes far longer than using it. */
const parsers: Partial<Record<string, TokenParser[]>> = {};

/** `text` as a JSON Schema `date` or `date-time`, if it has one reading only. A time without a zone is the user's. */
export function repairDate(text: string, format: 'date' | 'date-time', timeZone: string): string | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const { DateTime } = requireNow('luxon') as typeof import('luxon');
  const tidy = text
    .normalize('NFKC')
    .replace(/(?<=\d)(st|nd|rd|th)\b|,/g, '')
    .replace(/\s*([年月])\s*|\s*([日号])/g, '$1$2')
    .replace(/(?<=\d)T(?=\d)|(?<=[日号])(?=\d)|\s+/g, ' ')
    .trim();
  const dates = [...DATES, ...DAY_OR_MONTH_FIRST];
  parsers[format] ??= (
    format === 'date' ? dates : dates.flatMap((date) => TIMES.map((time) => `${date} ${time}`))
  ).map((pattern) => DateTime.buildFormatParser(pattern, { locale: 'en' }));
  const readings = parsers[format]
    .map((parser) => DateTime.fromFormatParser(tidy, parser, { zone: timeZone, locale: 'en' }))
    .filter((reading) => reading.isValid && reading.year >= 1000)
    .map((reading) =>
      format === 'date' ? reading.toISODate() : reading.toISO({ suppressMilliseconds: true }),
    );
  return new Set(readings).size === 1 ? (readings[0] ?? undefined) : undefined;
}
