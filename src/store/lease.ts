/** How often a running write says that it is alive. */
export const BEAT_MS = 1000;

/** Until when a write that reports now is taken to be alive without being asked. */
export const leaseEnd = () => Date.now() + 3 * BEAT_MS;

/** In place of a lease's end: the write will never report back. */
export const SILENT = 0;
