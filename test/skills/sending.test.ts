import { readFileSync } from 'node:fs';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openAgent } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const send = async (name, args) =>
  (await openAgent({ approve: () => true, timeZone: 'Asia/Shanghai' })).dispatch({ name, arguments: args });

async function mailServer() {
  const received = [];
  const onData = async (stream, _, done) => done(received.push(await simpleParser(stream)) && null);
  const server = new SMTPServer({
    authOptional: true,
    hideSTARTTLS: true,
    disableReverseLookup: true,
    onData,
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  vi.stubEnv('SMTP_URL', `smtp://127.0.0.1:${server.server.address().port}`);
  return received;
}

it('sends an email whose subject cannot add a header', async () => {
  const received = await mailServer();
  await send('send_email', { to: ['a@example.com'], subject: '合同\r\nBcc: b@example.com', body: '已签' });
  expect(received).toMatchObject([{ subject: '合同 Bcc: b@example.com', to: { text: 'a@example.com' } }]);
  expect(received[0].bcc).toBeUndefined();
});

it('attaches an invitation, in the user’s time zone', async () => {
  const received = await mailServer();
  await send('send_meeting_invite', {
    title: 'Plan; Q3',
    attendees: ['a@example.com'],
    startTime: '2025年3月4日 15:00',
    duration: 45,
  });
  const calendar = received[0].attachments[0].content.toString();
  for (const line of [
    'METHOD:REQUEST',
    'DTSTART:20250304T070000Z',
    'DTEND:20250304T074500Z',
    'SUMMARY:Plan\\; Q3',
  ])
    expect(calendar).toContain(line);
});

it.each([
  ['slack', { text: '&lt;!channel&gt; hi' }],
  ['feishu', { msg_type: 'text', content: { text: '<!channel> hi' } }],
  ['dingtalk', { msgtype: 'text', text: { content: '<!channel> hi' } }],
  ['wecom', { msgtype: 'text', text: { content: '<!channel> hi' } }],
])('posts to %s, and notices a refusal', async (provider, body) => {
  const hook = await standIn(() => ({ errcode: hook.requests.length - 1 }));
  vi.stubEnv('CHAT_WEBHOOK_URL', hook.url);
  vi.stubEnv('CHAT_PROVIDER', provider);
  expect((await send('send_chat_message', { text: '<!channel> hi' })).debug.data.sent).toBe(true);
  expect(hook.requests[0].body).toEqual(body);
  expect((await send('send_chat_message', { text: 'again' })).status).toBe('error');
});

it('saves to the outbox when nothing is configured, and says so', async () => {
  const { summary, debug } = await send('send_email', {
    to: 'a@example.com',
    subject: 'Hello',
    body: 'there',
  });
  expect(summary).toContain('Nothing was sent');
  expect(readFileSync(debug.data.file, 'utf8')).toContain('Subject: Hello');
});
