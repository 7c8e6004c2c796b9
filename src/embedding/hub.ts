import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { checksumOfFile } from '../common/files.js';
import type { CachedFile } from './cached-file.js';
import type { LoadOptions } from './embedder.js';
import type { HubModel } from './hub-model.js';
import { fetchThroughProxy } from './web-proxy.js';

/** A download is given up after this long without a byte. */
const STALL_MS = 60_000;
const MAX_WRONG_COPIES = 3;
/** By URL. A mirror that keeps sending the wrong content is left alone for an hour. */
const wrongCopies = new LRUCache<string, number>({ max: 100, ttl: 3_600_000 });

interface Wanted {
  model: HubModel;
  file: string;
  destination: CachedFile;
}

/** Saves one file of a Hugging Face model, whole or not at all. False if the model has no such file. */
export async function download(wanted: Wanted, options: LoadOptions): Promise<boolean> {
  if (await downloadAt(wanted.model.revision, wanted, options)) return true;
  // Some mirrors hold only the main branch. The checksum then tells whether its file is the pinned one.
  return wanted.destination.checksum !== undefined && downloadAt('main', wanted, options);
}

/** As Hugging Face's own client reads it. */
const isOffline = (): boolean => /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');

async function downloadAt(
  revision: string,
  { model, file, destination }: Wanted,
  { onProgress, signal }: LoadOptions,
): Promise<boolean> {
  if (isOffline()) throw new Error('HF_HUB_OFFLINE is set, and the cache has no sound copy of it');
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${hub}/${model.name}/resolve/${encodeURIComponent(revision)}/${file}`;
  const wrongCopy = new Error(`${url} does not have the checksum of the pinned file`);
  if (wrongCopies.get(url) === MAX_WRONG_COPIES) throw wrongCopy;

  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(new Error(`${url} stopped answering`)), STALL_MS);
  try {
    const { status, ok, body, headers } = await fetchThroughProxy(url, {
      signal: AbortSignal.any([signal, stalled.signal]),
      headers: { 'accept-encoding': 'identity', ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) },
    });
    if (!ok || !body) {
      await body?.cancel();
      if (status === 404) return false;
      throw new Error(`${url} answered HTTP ${status}`);
    }

    // Locked at once: `fetch` cancels a body that has no reader when its `Response` is garbage-collected.
    const chunks: AsyncIterable<Uint8Array> = body.values();
    const total = Number(headers.get('content-length'));
    async function* reportingProgress() {
      let done = 0;
      for await (const chunk of chunks) {
        watchdog.refresh();
        done += chunk.length;
        if (total > 0)
          onProgress?.({ task: `Downloading ${model.name}/${file}`, unit: 'bytes', done, total });
        yield chunk;
      }
    }
    await destination.replace(async (temporary) => {
      await pipeline(reportingProgress(), createWriteStream(temporary));
      if (!destination.checksum || destination.checksum === (await checksumOfFile(temporary))) return;
      wrongCopies.set(url, (wrongCopies.get(url) ?? 0) + 1);
      throw wrongCopy;
    });
    return true;
  } finally {
    clearTimeout(watchdog);
  }
}
