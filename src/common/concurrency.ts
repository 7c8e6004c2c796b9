/** `map`, with at most `limit` at work at once. After a failure, no more are started. */
export async function mapConcurrently<In, Out>(
  items: readonly In[],
  limit: number,
  work: (item: In) => Promise<Out>,
): Promise<Out[]> {
  const results = new Array<Out>(items.length);
  let next = 0;
  async function worker(): Promise<void> {
    while (next < items.length) {
      const at = next++;
      results[at] = await work(items[at]);
    }
  }
  try {
    await Promise.all(Array.from({ length: limit }, worker));
    return results;
  } finally {
    next = items.length;
  }
}

/** `Promise.all`, but a failure is thrown only once the others have ended, so that nothing is left running. */
export async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
