import { defineSkill, SkillError } from 'skill-router';
import { deliverySchema, saveToOutbox } from './_shared/outbox.js';

// Slack and Feishu read angle brackets as markup, which could ping everyone.
const PROVIDERS: Record<string, { host: RegExp; body(text: string): object }> = {
  slack: {
    host: /slack/,
    body: (text) => ({ text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') }),
  },
  feishu: {
    host: /feishu|larksuite/,
    body: (text) => ({ msg_type: 'text', content: { text: text.replace(/<(?=\/?at\b)/gi, '＜') } }),
  },
  dingtalk: { host: /dingtalk/, body: (content) => ({ msgtype: 'text', text: { content } }) },
  wecom: {
    host: /weixin/,
    body: (content) => ({ msgtype: 'text', text: { content: content.replaceAll('<@', '＜@') } }),
  },
};

export default defineSkill({
  name: 'send_chat_message',
  description:
    'Posts a message to the team’s group chat (Slack, Feishu, DingTalk or WeCom). Use to tell or notify the ' +
    'group or channel. Not for email or invitations. Returns whether it was sent.',
  examples: [
    'post in the channel that the release is out',
    'tell the team on Slack that I am running late',
    'share this in #general',
    'let everyone in the group know about the outage',
    'drop a note in the team chat',
    '在群里通知大家下午停电',
    '把这个消息发到飞书群',
    '钉钉或者企业微信群里说一声我请假了',
  ],
  parameters: {
    type: 'object',
    properties: {
      text: { type: 'string', minLength: 1, maxLength: 20_000, description: 'The message, as plain text.' },
    },
    required: ['text'],
    additionalProperties: false,
  },
  output: deliverySchema,
  effect: 'write',
  confirm: true,
  permissions: ['chat:send'],
  mock: { sent: false, note: 'The message would have been posted.' },
  async run({ text }, { dataDir, signal }) {
    const { CHAT_WEBHOOK_URL: url, CHAT_PROVIDER: name } = process.env;
    if (!url) return saveToOutbox(dataDir, 'txt', text, 'CHAT_WEBHOOK_URL');
    const provider = name
      ? PROVIDERS[name.toLowerCase()]
      : Object.values(PROVIDERS).find(({ host }) => host.test(url.split('/')[2] ?? ''));
    if (!provider)
      throw new SkillError(`Set CHAT_PROVIDER to one of ${Object.keys(PROVIDERS).join(', ')}.`, {
        noEffect: true,
      });

    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(provider.body(text)),
      signal,
    };
    const response = await fetch(url, request).catch(({ cause }: { cause?: { code?: string } }) => {
      const noEffect = cause?.code === 'ECONNREFUSED' || cause?.code === 'ENOTFOUND';
      throw new SkillError(`The chat service could not be reached (${cause?.code ?? 'no answer'}).`, {
        noEffect,
      });
    });
    // All but Slack refuse a message with HTTP 200 and a code.
    const answer = await response.text();
    if (response.ok && !/"(err)?code"\s*:\s*-?[1-9]/.test(answer))
      return { sent: true, note: 'Posted to the group.' };
    throw new SkillError(`The chat service answered HTTP ${response.status}: ${answer.slice(0, 200)}`, {
      noEffect: response.status < 500,
    });
  },
  summarize: ({ note }) => note,
});
