import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** What became of a message. */
export interface Delivery {
  sent: boolean;
  note: string;
  /** Where it was saved instead. */
  file?: string;
}

export const deliverySchema = {
  type: 'object',
  properties: { sent: { type: 'boolean' }, note: { type: 'string' }, file: { type: 'string' } },
  required: ['sent', 'note'],
};

export async function saveToOutbox(
  dataDir: string,
  extension: string,
  content: string | Buffer,
  setting: string,
): Promise<Delivery> {
  const name = `${new Date().toISOString().replace(/[:.]/g, '-')}-${randomUUID().slice(0, 8)}.${extension}`;
  const file = join(dataDir, 'outbox', name);
  await mkdir(join(dataDir, 'outbox'), { recursive: true, mode: 0o700 });
  await writeFile(file, content, { mode: 0o600, flush: true });
  return {
    sent: false,
    file,
    note: `Nothing was sent, because ${setting} is not set. The message was saved to the outbox as ${name}.`,
  };
}
