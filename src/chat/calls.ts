import { allEnded } from '../common/concurrency.js';
import { fingerprintOf } from '../dispatch/arguments.js';
import type { CallResult } from '../dispatch/call-result.js';
import type { Checked, RawCall } from '../dispatch/check.js';
import { isComposite } from '../dispatch/composite.js';
import { CallFailure, isUnknown } from '../dispatch/contract.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import { parseArguments } from '../dispatch/parse.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message } from '../providers/message.js';
import { WriteMemory } from './write-memory.js';

/** Runs the calls that a model makes in one turn: reads side by side, and writes in order. */
export class TurnCalls {
  #writeCount = 0;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly scope: Scope,
    private readonly memory = new WriteMemory(),
  ) {}

  /** Yields each call's result in order, up to one that waits for approval. */
  async *run(calls: RawCall[], round: string): AsyncGenerator<CallResult> {
    const reads: Promise<CallResult>[] = [];
    this.memory.startBatch();
    for (const [at, call] of calls.entries()) {
      const checked = this.dispatcher.check(call, this.scope);
      const place = `${round}.${at + 1}`;
      if (checked instanceof CallFailure) this.memory.noteFailure();
      if (checked instanceof CallFailure || !checked.fingerprint) {
        const read = () => this.dispatcher.call({ ...call, checked, step: place }, this.scope);
        reads.push(this.scope.remember(`call ${place}`, read));
        continue;
      }
      yield* await allEnded(reads.splice(0));
      const result = await this.#write(call, checked, place);
      if (result.error) this.memory.noteFailure();
      yield result;
      if (result.approvalId) return;
    }
    yield* await allEnded(reads);
  }

  async #write(call: RawCall, checked: Checked, place: string): Promise<CallResult> {
    const { dispatcher, memory, scope } = this;
    const { skill, args } = checked;
    const id = fingerprintOf(skill, args);
    // Counted, not placed, so that a retry whose model reads in another order still meets the same keys.
    // A repeat has no number. The choice is recorded, because settling a write changes what looks like one.
    const number = await scope.remember(`number ${place}`, async () =>
      memory.isRepeat(skill, id) ? 0 : this.#writeCount + 1,
    );
    if (number === 0) return memory.repeat(id);

    this.#writeCount = number;
    const step = `write ${number}`;
    const recorded = () =>
      dispatcher.writes.within({ caller: scope.caller.name, requestId: scope.requestId, step });
    // A write in doubt is looked up again by each retry, for it may have been settled since.
    const isInDoubt = async (result: CallResult) =>
      isUnknown(result) && (await recorded()).some(({ outcome }) => !outcome);
    const result = await scope.remember(
      `call ${place}`,
      () => dispatcher.call({ ...call, checked, step }, { ...scope, inherit: memory.inheritance() }),
      async (result) => !result.approvalId && !(await isInDoubt(result)),
    );
    memory.record(id, result, result.error || memory.hasStranded ? await recorded() : [], isComposite(skill));
    return result;
  }
}

/** Some servers fail on their own message if it comes back with broken arguments, or with nothing in it. */
export function replayable(message: Message): Message {
  const mended = (raw: string) => {
    try {
      return JSON.stringify(parseArguments(raw));
    } catch {
      return '{}';
    }
  };
  if (!message.tool_calls) return { ...message, content: message.content ?? '' };
  const tool_calls = message.tool_calls.map((call) => ({
    ...call,
    function: { ...call.function, arguments: mended(call.function.arguments) },
  }));
  return { ...message, tool_calls };
}
