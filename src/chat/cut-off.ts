import type { RawCall } from '../dispatch/check.js';
import { isUnclosed } from '../dispatch/parse.js';
import type { Reply } from '../providers/provider.js';

/** Marks the last call if the model was stopped while writing it. Where `finish` is not known, an open bracket tells. */
export function markCutOff(calls: readonly RawCall[], finish: Reply['finish']): RawCall[] {
  const isCutOff = ({ arguments: args }: RawCall) =>
    finish
      ? finish === 'length' || finish === 'content_filter'
      : typeof args === 'string' && isUnclosed(args);
  return calls.map((call, at) =>
    at === calls.length - 1 && isCutOff(call) ? { ...call, isCutOff: true } : call,
  );
}
