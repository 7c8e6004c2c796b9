import { defineSkill, SkillError } from 'skill-router';
import { addresses, sender, sendMail } from './_shared/mail.js';
import { deliverySchema } from './_shared/outbox.js';

export default defineSkill({
  name: 'send_meeting_invite',
  description:
    'Sends a calendar invitation to a meeting. Use to schedule a meeting or call with other people. ' +
    'Not for personal reminders or ordinary email. Returns whether it was sent.',
  examples: [
    'schedule a meeting with Ana and Bo tomorrow at 3',
    'set up a 45 minute call with the vendor on Thursday',
    'book a one-on-one with my manager next week',
    'put a design review on everyone’s calendar',
    'get the team together on Friday morning',
    '约产品组明天下午两点开会',
    '给大家发个周三评审会的会议邀请',
    '找个时间跟小刘碰个头，二十分钟',
    '安排和王总下周一见面聊一个小时',
  ],
  notFor: ['remind me that I have a meeting', '记一下明天有个会', '帮我记着周一要开会'],
  parameters: {
    type: 'object',
    properties: {
      title: { type: 'string', minLength: 1, maxLength: 500, description: 'What the meeting is about.' },
      attendees: { ...addresses, description: 'Their email addresses.' },
      startTime: {
        type: 'string',
        format: 'date-time',
        description: 'Such as "2025-03-04 15:00". Without a zone, it is the user’s.',
      },
      duration: { type: 'integer', enum: [15, 30, 45, 60, 90], default: 30, description: 'In minutes.' },
      location: { type: 'string', maxLength: 500, description: 'A room or a link.' },
    },
    required: ['title', 'attendees', 'startTime'],
    additionalProperties: false,
  },
  output: deliverySchema,
  effect: 'write',
  confirm: true,
  permissions: ['mail:send'],
  timeoutMs: 30_000,
  mock: { sent: false, note: 'The invitation would have been sent.' },
  async run({ title, attendees, startTime, duration = 30, location }, context) {
    const { default: calendar, ICalCalendarMethod } = await import('ical-generator');
    const start = new Date(startTime);
    if (Number.isNaN(start.getTime()))
      throw new SkillError(`"${startTime}" is not a time.`, { noEffect: true });
    const oneLine = (text?: string) => text?.replace(/\s+/g, ' ');
    const event = {
      start,
      end: new Date(start.getTime() + duration * 60_000),
      summary: oneLine(title),
      location: oneLine(location),
      organizer: { name: 'Organiser', email: sender().replace(/.*<|>/g, '') },
      attendees: attendees.map((email) => ({ email, rsvp: true })),
    };
    const content = calendar({ method: ICalCalendarMethod.REQUEST, events: [event] }).toString();
    const when = start.toLocaleString('en-GB', {
      timeZone: context.timeZone,
      dateStyle: 'full',
      timeStyle: 'long',
    });
    const text = `${title}\n${when}, for ${duration} minutes\n${location ?? ''}`;
    return sendMail(
      { to: attendees, subject: title, text, icalEvent: { method: 'REQUEST', content } },
      context,
    );
  },
  summarize: ({ note }) => note,
});
