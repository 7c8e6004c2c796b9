import { fingerprintOf } from '../dispatch/arguments.js';
import { CallFailure, type CallResult } from '../dispatch/contract.js';
import type { Call, Checked, Dispatcher } from '../dispatch/dispatcher.js';
import { parseArguments } from '../dispatch/parse.js';
import type { Scope } from '../dispatch/scope.js';
import type { Message, Reply } from './llm/protocol.js';

export type ModelCall = Omit<Call, 'step'>;

/** A turn's last write, by which a repeat is known. */
export interface WriteMemory {
  last?: { fingerprint: string; result: CallResult };
}

/** Runs the calls that a model makes in one turn: reads side by side, and writes in order. */
export class TurnCalls {
  #writeCount = 0;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly scope: Scope,
    private readonly memory: WriteMemory = {},
  ) {}

  /** A result for each call, up to one that waits for approval. */
  async run(calls: ModelCall[], round: string): Promise<CallResult[]> {
    const results: Promise<CallResult>[] = [];
    for (const [at, call] of calls.entries()) {
      const checked = this.dispatcher.check(call, this.scope);
      const isAlone =
        !(checked instanceof CallFailure) && (checked.effect === 'write' || checked.skill.confirm);
      const place = `${round}.${at + 1}`;
      if (!isAlone) {
        results.push(
          this.#remembered(place, () => this.dispatcher.call({ ...call, step: place }, this.scope)),
        );
        continue;
      }
      await Promise.all(results);
      const result = await this.#write(call, checked, place);
      results.push(Promise.resolve(result));
      if (result.approvalId) break;
    }
    return Promise.all(results);
  }

  async #write(call: ModelCall, { skill, args, effect }: Checked, place: string): Promise<CallResult> {
    const fingerprint = fingerprintOf(skill, args);
    if (effect === 'write' && !skill.repeatable && this.memory.last?.fingerprint === fingerprint) {
      const { result } = this.memory.last;
      return {
        ...result,
        repeated: true,
        summary: `Not run again: this repeats your last write. ${result.summary}`,
      };
    }
    // Counted, not placed, so that a retry whose model reads in another order still meets the same keys.
    const step = `write ${++this.#writeCount}`;
    const result = await this.#remembered(place, () => this.dispatcher.call({ ...call, step }, this.scope));
    // A write that failed keeps its key, unless it had no effect. A workflow has no key of its own.
    const key = { caller: this.scope.caller.name, requestId: this.scope.requestId, step };
    const mayHaveHappened =
      result.status === 'ok' ||
      ['timeout', 'outcome_unknown', 'invalid_output'].includes(result.error?.code ?? '') ||
      (result.error?.code === 'skill_execution_failed' &&
        (await this.dispatcher.writes.find(key, fingerprint)) !== undefined);
    if (effect === 'write') this.memory.last = mayHaveHappened ? { fingerprint, result } : undefined;
    return result;
  }

  #remembered(place: string, work: () => Promise<CallResult>): Promise<CallResult> {
    return this.scope.remember(`call ${place}`, work, (result) => !result.approvalId);
  }
}

export function callsOf({ message: { tool_calls = [] }, isCutOff }: Reply) {
  return tool_calls.map((call, at) => ({
    ...call.function,
    isCutOff: isCutOff && at === tool_calls.length - 1,
  }));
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
