import type { SendMailOptions } from 'nodemailer';
import { type RunContext, SkillError } from 'skill-router';
import { type Delivery, saveToOutbox } from './outbox.js';

export const addresses = {
  type: 'array',
  items: { type: 'string', format: 'email' },
  minItems: 1,
  maxItems: 100,
} as const;

export const sender = () => process.env.SMTP_FROM || 'skill-router@localhost';

/** Sends through SMTP_URL, or without one saves to the outbox. */
export async function sendMail(
  message: SendMailOptions & { to: string[] },
  { dataDir }: RunContext,
): Promise<Delivery> {
  const { createTransport } = await import('nodemailer');
  const mail = { from: sender(), ...message };
  if (!process.env.SMTP_URL) {
    const { message: raw } = await createTransport({ streamTransport: true, buffer: true }).sendMail(mail);
    return saveToOutbox(dataDir, 'eml', raw as Buffer, 'SMTP_URL');
  }
  const { accepted, rejected } = await createTransport(process.env.SMTP_URL)
    .sendMail(mail)
    .catch((error: Error & { responseCode?: number; syscall?: string }) => {
      // A connection that broke later on may have delivered the message first.
      const noEffect =
        error.responseCode !== undefined || error.syscall === 'connect' || error.syscall === 'getaddrinfo';
      throw new SkillError(
        `The mail ${noEffect ? 'was not sent' : 'may not have been sent'}: ${error.message}`,
        { noEffect },
      );
    });
  return {
    sent: true,
    note: `Sent to ${accepted.join(', ')}.${rejected.length > 0 ? ` Refused by the server: ${rejected.join(', ')}.` : ''}`,
  };
}
