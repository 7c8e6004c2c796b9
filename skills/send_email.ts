import { defineSkill } from 'skill-router';
import { addresses, sendMail } from './_shared/mail.js';
import { deliverySchema } from './_shared/outbox.js';

export default defineSkill({
  name: 'send_email',
  description:
    'Sends an email. Use to write to a person or mail them something. ' +
    'Not for group chat, meeting invitations or finding an address. Returns whether it was sent.',
  examples: [
    'email Sam the minutes',
    'write to the landlord and say the rent is paid',
    'mail the report to finance@example.com',
    'drop the client a line to thank them',
    'forward this to my manager’s inbox',
    '把合同用邮箱发给对方',
    '写封邮件通知供应商改期',
    '发邮件给李经理，抄送财务',
  ],
  notFor: ['look up a customer’s email address', '客户的邮箱地址是多少'],
  parameters: {
    type: 'object',
    properties: {
      to: { ...addresses, description: 'Addresses. Ask for any that you do not know.' },
      cc: { ...addresses, minItems: 0, description: 'Addresses to copy.' },
      subject: { type: 'string', minLength: 1, maxLength: 500, description: 'One line.' },
      body: { type: 'string', maxLength: 1_000_000, description: 'Plain text.' },
    },
    required: ['to', 'subject', 'body'],
    additionalProperties: false,
  },
  output: deliverySchema,
  effect: 'write',
  confirm: true,
  permissions: ['mail:send'],
  timeoutMs: 30_000,
  mock: { sent: false, note: 'The email would have been sent.' },
  run: ({ to, cc, subject, body }, context) => sendMail({ to, cc, subject, text: body }, context),
  summarize: ({ note }) => note,
});
