import { isOutage } from '../common/errors.js';
import type { Claims } from '../store/claims.js';
import type { StepKey } from '../store/step-key.js';
import type { RecordedWrite, WriteStore } from '../store/writes.js';
import type { Outcome } from './call-result.js';
import { CallFailure } from './contract.js';
import { failureOf } from './execute.js';

const CHECK_FIRST =
  'Do not repeat it. Tell the user that it may or may not have happened, so that they can check.';

function outcomeOf(earlier: RecordedWrite<Outcome>, fingerprint: string): Outcome {
  if (earlier.fingerprint !== fingerprint)
    throw new CallFailure(
      'request_conflict',
      'This requestId has already been used for a different write.',
      'Use a new requestId for a new write.',
    );
  if (earlier.outcome) return earlier.outcome;
  throw new CallFailure(
    'outcome_unknown',
    'This write was started before, and never reported back.',
    CHECK_FIRST,
  );
}

interface Write {
  key: StepKey;
  fingerprint: string;
  /** The same write under another key, whose outcome this one takes in place of running. */
  inherited?: RecordedWrite<Outcome>;
  /** Translation and approval. A repeat needs neither, and if this throws, the key stays free. */
  prepare(): Promise<void>;
  run(): Promise<Outcome>;
  /** Words a failure that every repeat will get too. */
  fail(failure: CallFailure): Outcome;
}

/** Does a write once for its key. A repeat gets the first result. If the store is down, this throws and runs nothing. */
export async function once(
  { writes, claims }: { writes: WriteStore<Outcome>; claims: Claims<Outcome> },
  { key, fingerprint, inherited, prepare, run, fail }: Write,
): Promise<Outcome> {
  for (let isPrepared = false; ; isPrepared = true) {
    const earlier = await writes.find(key);
    if (earlier) return outcomeOf(earlier, fingerprint);
    const repeated: Outcome | undefined = inherited && {
      ...outcomeOf(inherited, fingerprint),
      repeated: true,
    };
    try {
      if (!isPrepared && !repeated) await prepare();
    } catch (error) {
      // Nobody should be asked about a write that a repeat has done meanwhile.
      if (failureOf(error).details.waiting && (await writes.find(key))) continue;
      throw error;
    }
    const claim = await claims.claim(key, fingerprint);
    if (!claim) continue;

    try {
      const outcome = repeated ?? (await run());
      await claim.finish(outcome);
      return outcome;
    } catch (error) {
      const failure = failureOf(error);
      // A change of state may have landed though the store gave no answer.
      const code = isOutage(failure.details.cause) ? 'outcome_unknown' : failure.code;
      if (code === 'timeout' || code === 'outcome_unknown') {
        await claim.abandon();
        throw new CallFailure(code, failure.message, CHECK_FIRST);
      }
      await (failure.details.noEffect ? claim.release() : claim.finish(fail(failure)));
      throw failure;
    }
  }
}
