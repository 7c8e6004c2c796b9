import { randomUUID } from 'node:crypto';
import { parameterSchema } from '../catalog/normalise-schema.js';
import type { Effect, Skill } from '../catalog/skill.js';
import { type Caller, mayRun } from '../common/caller.js';
import { messageOf } from '../common/errors.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { Database } from '../store/database.js';
import { stateOf } from '../store/state.js';
import { CallFailure, type CallResult, type DispatchRequest } from './contract.js';
import { faultsOf } from './validator.js';

/** Runs every call, whoever makes it: parse, validate, permit, run, wrap the result. */
export class Dispatcher {
  constructor(
    private readonly find: (name: string) => Skill | undefined,
    private readonly database: Database,
  ) {}

  async dispatch(request: DispatchRequest, caller: Caller): Promise<CallResult> {
    const { name, sessionId = randomUUID(), requestId = randomUUID() } = request;
    const skill = this.find(name);
    let operation: Effect = 'none';
    const envelope = () => ({ skill: skill?.name ?? name, operation, sessionId, requestId });
    try {
      if (!skill)
        throw new CallFailure('skill_not_found', `No skill is named "${name}".`, 'Use an offered tool.');
      const args = readArguments(skill, request.arguments);
      operation = typeof skill.effect === 'function' ? skill.effect(args) : (skill.effect ?? 'write');
      if (!mayRun(caller, skill))
        throw new CallFailure('permission_denied', 'Not permitted.', 'Tell the user.');
      if (skill.confirm)
        throw new CallFailure('approval_required', 'Nobody can approve this.', 'Tell the user.');
      if (!skill.run) throw new Error('It is a definition with no code to run.');

      const state = stateOf(this.database, { caller: caller.name, sessionId, skill: skill.name });
      const signal = AbortSignal.timeout(skill.timeoutMs ?? 10_000);
      const data = await skill.run(args, { sessionId, requestId, caller, state, signal });
      const summary = skill.summarize?.(data) ?? JSON.stringify(data ?? null);
      return { ...envelope(), status: 'ok', summary, debug: { data } };
    } catch (error) {
      const { code, message, hint } =
        error instanceof CallFailure
          ? error
          : new CallFailure(
              'skill_execution_failed',
              messageOf(error),
              'Tell the user. Do not invent a result.',
            );
      return { ...envelope(), status: 'error', summary: message, error: { code, message, hint } };
    }
  }
}

function readArguments(skill: Skill, raw: unknown): JsonObject {
  let args: unknown = raw ?? {};
  try {
    if (typeof args === 'string') args = JSON.parse(args.trim() || '{}');
  } catch {
    args = undefined;
  }
  if (!isObject(args)) {
    throw new CallFailure(
      'invalid_intent_format',
      'The arguments are not a JSON object.',
      'Send one JSON object.',
    );
  }
  const faults = faultsOf(parameterSchema(skill), args, 'The arguments');
  if (faults.length === 0) return args;
  throw new CallFailure(
    'invalid_arguments',
    faults.map(({ message }) => message).join(' '),
    'Mend these and retry.',
  );
}
