import { defineSkill, SkillError } from 'skill-router';

export default defineSkill({
  name: 'get_current_time',
  description:
    'Gets the current time, date and day of the week, here or in another time zone. Use for what time or day ' +
    'it is. Not for scheduling or the weather. Returns the local time and its offset.',
  examples: [
    'what time is it',
    'what is today’s date',
    'current local time in Tokyo',
    'is it still morning in New York',
    'which day of the week is it',
    '现在几点了',
    '今天几号，星期几',
    '伦敦那边现在是什么时间',
  ],
  parameters: {
    type: 'object',
    properties: {
      timeZone: {
        type: 'string',
        maxLength: 64,
        description: 'An IANA name, such as "Asia/Shanghai". Leave it out for the user’s.',
      },
    },
    additionalProperties: false,
  },
  effect: 'read',
  mock: { time: '2025-01-06T09:00:00Z', weekday: 'Monday', timeZone: 'UTC' },
  async run({ timeZone: asked }, { timeZone: own }) {
    const { DateTime } = await import('luxon');
    const city = `/${asked?.trim().toLowerCase().replaceAll(' ', '_')}`;
    const timeZone =
      Intl.supportedValuesOf('timeZone').find((zone) => zone.toLowerCase().endsWith(city)) ?? (asked || own);
    const now = DateTime.now().setZone(timeZone).setLocale('en').startOf('second');
    if (!now.isValid)
      throw new SkillError(`"${asked}" is not a time zone.`, {
        hint: 'Use an IANA name, such as "Asia/Shanghai".',
      });
    return { time: now.toISO({ suppressMilliseconds: true }), weekday: now.weekdayLong, timeZone };
  },
  summarize: ({ time, weekday, timeZone }) => `${weekday} ${time} (${timeZone})`,
});
