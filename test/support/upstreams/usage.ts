export const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);

/** Adds up every count, however deep it lies, and leaves out all else. */
export function sumUsage(usages, total = {}) {
  for (const [key, value] of usages.flatMap((usage) => Object.entries(usage ?? {}))) {
    if (typeof value === 'number') total[key] = (total[key] ?? 0) + value;
    else if (value && typeof value === 'object') total[key] = sumUsage([value], total[key]);
  }
  return total;
}
