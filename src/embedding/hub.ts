import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { replaceFile } from '../common/files.js';
import type { LoadOptions } from './embedder.js';

/** A download is given up after this long without a byte. */
const STALL_MS = 60_000;

/** Saves one file of a Hugging Face model, whole or not at all. False if the model has no such file. */
export async function download(
  { model, file, destination }: { model: string; file: string; destination: string },
  { onProgress, signal }: LoadOptions,
): Promise<boolean> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const url = `${(HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')}/${model}/resolve/main/${file}`;
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(new Error(`${url} stopped answering`)), STALL_MS);
  try {
    const { status, ok, body, headers } = await fetch(url, {
      signal: AbortSignal.any([signal, stalled.signal]),
      headers: { 'accept-encoding': 'identity', ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) },
    });
    if (!ok || !body) {
      await body?.cancel();
      if (status === 404) return false;
      throw new Error(`${url} answered HTTP ${status}`);
    }

    const total = Number(headers.get('content-length'));
    async function* reportingProgress(chunks: AsyncIterable<Uint8Array>) {
      let done = 0;
      for await (const chunk of chunks) {
        watchdog.refresh();
        done += chunk.length;
        if (total > 0) onProgress?.({ task: `Downloading ${model}/${file}`, unit: 'bytes', done, total });
        yield chunk;
      }
    }
    await replaceFile(destination, (temporary) =>
      pipeline(reportingProgress(body), createWriteStream(temporary)),
    );
    return true;
  } finally {
    clearTimeout(watchdog);
  }
}
