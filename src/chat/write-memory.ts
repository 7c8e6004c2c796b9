import type { Skill } from '../catalog/skill.js';
import type { CallResult, Outcome } from '../dispatch/call-result.js';
import { isUnknown } from '../dispatch/contract.js';
import type { Scope } from '../dispatch/scope.js';
import type { RecordedWrite } from '../store/writes.js';

interface Entry {
  /** Nothing that the model does later in the turn makes it right to send this again. */
  isFinal: boolean;
  /** How many writes of the turn had succeeded once this one had ended. */
  successes: number;
}

/** The calls of one assistant message. */
class Batch {
  /** Those that may have happened, now or earlier. */
  readonly writes = new Set<string>();
  readonly ran = new Set<string>();
  hasFailure = false;
  /** A write that the batch before did not have has succeeded. */
  hasNews = false;
  /** The writes of this batch's calls that failed part-way. */
  readonly stranded: RecordedWrite<Outcome>[] = [];
}

/** A turn's writes, by which a model that repeats itself is told from one that means to do something again. */
export class WriteMemory {
  readonly #results = new Map<string, CallResult>();
  /** Of the calls that may have happened, or were declined. */
  readonly #entries = new Map<string, Entry>();
  /** Left by calls of earlier batches that failed part-way, and not yet taken over by another. */
  readonly #stranded: RecordedWrite<Outcome>[] = [];
  /** Stranded writes that the model has since called alone. Until another write succeeds, their workflow may follow. */
  readonly #calledAlone: RecordedWrite<Outcome>[] = [];
  #successes = 0;
  #previous = new Batch();
  #current = new Batch();

  get hasStranded(): boolean {
    return this.#stranded.length + this.#calledAlone.length > 0;
  }

  startBatch(): void {
    const ended = this.#current;
    this.#stranded.push(...ended.stranded);
    if (ended.ran.size > 0) this.#previous = ended;
    // Nothing but repeats: the model may be sending the batch before it again, a part at a time.
    else if (ended.writes.size > 0) this.#previous.hasFailure ||= ended.hasFailure;
    this.#current = new Batch();
  }

  noteFailure(): void {
    this.#current.hasFailure = true;
  }

  isRepeat(skill: Skill, call: string): boolean {
    const entry = this.#entries.get(call);
    if (!entry || entry.isFinal) return entry !== undefined;
    if (skill.repeatable) return false;
    if (entry.successes === this.#successes) return true;
    // A batch sent again, perhaps with its failed call mended. But "edit, commit" may follow "edit, commit".
    const isAfterNews = this.#current.hasNews && !this.#previous.hasFailure;
    return this.#previous.writes.has(call) && !this.#current.ran.has(call) && !isAfterNews;
  }

  /** What to answer a repeat with, in place of running it. */
  repeat(call: string): CallResult {
    const result = this.#results.get(call) as CallResult;
    this.#current.writes.add(call);
    return {
      ...result,
      repeated: true,
      summary: `Not run again: this repeats an earlier call of yours. ${result.summary}`,
    };
  }

  /** Lets one call take over stranded writes, each once: a workflow with its input mended, or one of its steps. */
  inheritance(): Scope['inherit'] {
    const left = [...this.#calledAlone, ...this.#stranded];
    return (skill, fingerprint) =>
      take(left, (write) => write.fingerprint === fingerprint && !(skill.repeatable && write.outcome));
  }

  /** `writes` are those on record for the call. They are needed if it failed, or could take over stranded ones. */
  record(call: string, result: CallResult, writes: RecordedWrite<Outcome>[], isWorkflow: boolean): void {
    const batch = this.#current;
    this.#results.set(call, result);
    const isPartWay = Boolean(result.error) && writes.length > 0;
    for (const { fingerprint } of writes) {
      const isSame = (write: RecordedWrite<Outcome>) => write.fingerprint === fingerprint;
      const taken = take(this.#calledAlone, isSame) ?? take(this.#stranded, isSame);
      if (taken && result.repeated) this.#calledAlone.push(taken);
    }
    if (isPartWay) batch.stranded.push(...writes.filter(({ outcome }) => isWorkflow || !outcome));

    const isFinal =
      isUnknown(result) || result.error?.code === 'permission_denied' || (isPartWay && isWorkflow);
    const hasWritten = !result.error && result.operation === 'write';
    if (!hasWritten && !isPartWay && !isFinal) return;
    if (hasWritten) this.#successes++;
    if (hasWritten && !result.repeated) this.#calledAlone.length = 0;
    batch.hasNews ||= hasWritten && !this.#previous.writes.has(call);
    batch.writes.add(call);
    batch.ran.add(call);
    this.#entries.set(call, { isFinal, successes: this.#successes });
  }
}

function take<T>(list: T[], isWanted: (item: T) => boolean): T | undefined {
  const at = list.findIndex(isWanted);
  return at < 0 ? undefined : list.splice(at, 1)[0];
}
