import { messageOf } from '../common/errors.js';
import type { EarlierWrite, StepKey, WriteStore } from '../store/writes.js';
import { CallFailure, type Outcome } from './contract.js';
import { failureOf } from './execute.js';

const CHECK_FIRST =
  'Do not repeat it. Tell the user that it may or may not have happened, so that they can check.';

function outcomeOf(earlier: EarlierWrite<Outcome>): Outcome {
  if (earlier.state === 'done') return earlier.outcome;
  throw earlier.state === 'unknown'
    ? new CallFailure(
        'outcome_unknown',
        'This write was started before, and never reported back.',
        CHECK_FIRST,
      )
    : new CallFailure(
        'request_conflict',
        'This requestId has already been used for a different write.',
        'Use a new requestId for a new write.',
      );
}

function unavailable(error: unknown): never {
  const message = `Nothing was done, because a write cannot be recorded now. ${messageOf(error)}`;
  throw new CallFailure('skill_execution_failed', message, 'Try again later.');
}

interface Write {
  key: StepKey;
  fingerprint: string;
  /** Translation and approval. A repeat needs neither, and if this throws, the key stays free. */
  prepare(): Promise<void>;
  run(): Promise<Outcome>;
  /** Words a failure that every repeat will get too. */
  fail(failure: CallFailure): Outcome;
}

/** Does a write once for its key. A repeat gets the first result. */
export async function once(
  writes: WriteStore<Outcome>,
  { key, fingerprint, prepare, run, fail }: Write,
): Promise<Outcome> {
  for (let isPrepared = false; ; isPrepared = true) {
    const earlier = await writes.find(key, fingerprint).catch(unavailable);
    if (earlier) return outcomeOf(earlier);
    if (!isPrepared) await prepare();
    const claim = await writes.claim(key, fingerprint).catch(unavailable);
    if (!claim) continue;

    try {
      const outcome = await run();
      await claim.finish(outcome);
      return outcome;
    } catch (error) {
      const failure = failureOf(error);
      if (failure.code === 'timeout' || failure.code === 'outcome_unknown') {
        await claim.abandon();
        throw new CallFailure(failure.code, failure.message, CHECK_FIRST);
      }
      await (failure.details.noEffect ? claim.release() : claim.finish(fail(failure)));
      throw failure;
    }
  }
}
