import type { Effect, Skill } from '../catalog/skill.js';
import { stopIfAborted } from '../common/abort.js';
import type { Caller } from '../common/caller.js';
import { isOutage } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Log } from '../common/log.js';
import type { Redactor } from '../common/redact.js';
import { ellipsis } from '../common/text.js';
import type { Claims } from '../store/claims.js';
import type { Database } from '../store/database.js';
import { ResultStore } from '../store/results.js';
import { stateOf, withoutSaving } from '../store/state.js';
import { WriteStore } from '../store/writes.js';
import type { CallResult, Outcome } from './call-result.js';
import { type Checked, checkCall, type RawCall } from './check.js';
import { isComposite } from './composite.js';
import { CallFailure } from './contract.js';
import { failed, succeeded, textOf } from './envelope.js';
import { answerOf, execute, failureOf, type Surroundings } from './execute.js';
import { runOnFailure } from './on-failure.js';
import { once } from './once.js';
import { DEFAULT_SUMMARY_LIMIT } from './paging.js';
import { asApproved, prepareArguments } from './prepare.js';
import type { Scope } from './scope.js';

export interface Call extends RawCall {
  /** Tells it from the other calls of its request. */
  step: string;
  /** What `check` made of it, if it has been asked. */
  checked?: Checked | CallFailure;
}

/** A call under way, and what its trace needs to know of it. */
interface Attempt extends Checked {
  step: string;
  /** The skills that have failed and led to this one. */
  tried: readonly Skill[];
  /** The arguments that `run` gets: translated, and as they were approved. */
  given: JsonObject;
  failure?: CallFailure;
}

export interface DispatcherParts {
  skills: {
    find(name: string): Skill | undefined;
    /** These only look things up, so they run even in a dry run. */
    builtIn: readonly Skill[];
    /** The skills that a caller who asked for an unknown one may have meant. */
    nearest(name: string, caller: Caller): Promise<string[]>;
  };
  database: Database;
  claims: Claims<Outcome>;
  dataDir: string;
  redactor: Redactor;
  log: Log;
}

/** Runs every call, whoever makes it: permit, parse, validate, translate, confirm, run once, wrap the result. */
export class Dispatcher {
  readonly writes: WriteStore<Outcome>;
  /** Told of every call. */
  readonly observers: ((operation: Effect, status: string) => void)[] = [];
  readonly #results: ResultStore;

  constructor(private readonly parts: DispatcherParts) {
    this.writes = new WriteStore(parts.database);
    this.#results = new ResultStore(parts.database);
  }

  /** What a call would do, or why it would be refused. Nothing runs. */
  check(call: RawCall, scope: Pick<Scope, 'caller' | 'timeZone'>): Checked | CallFailure {
    return checkCall(this.parts.skills.find(call.name), call, scope);
  }

  /** A failure is a result. Only an outage is thrown, because the same request can succeed after it. */
  async call(call: Call, scope: Scope, tried: readonly Skill[] = []): Promise<CallResult> {
    stopIfAborted(scope.signal);
    const started = performance.now();
    const { sessionId, requestId, caller } = scope;
    const checked = call.checked ?? this.check(call, scope);
    const attempt: Attempt | undefined =
      checked instanceof CallFailure
        ? undefined
        : { ...checked, given: checked.args, step: call.step, tried };
    const named = attempt?.skill ?? this.parts.skills.find(call.name);

    let outcome: Outcome;
    let failure: CallFailure | undefined;
    try {
      if (!attempt) throw checked;
      outcome = await this.#perform(attempt, scope);
    } catch (error) {
      if (isOutage(error)) throw error;
      failure = failureOf(error);
      if (!named)
        failure.details.available = await this.parts.skills.nearest(call.name, caller).catch(() => []);
      outcome = failed(failure, this.parts.redactor);
    }

    const skill = named?.name ?? ellipsis(call.name, 80);
    const operation = attempt?.effect ?? 'none';
    const { status, summary, error } = outcome;
    const { cause, waiting } = (failure ?? attempt?.failure)?.details ?? {};
    const stack = this.#stackOf(cause, [call.arguments, attempt?.given]);
    const durationMs = Math.round(performance.now() - started);
    const data = outcome.debug?.data;
    scope.trace({
      type: 'call',
      step: call.step,
      skill,
      raw: call.arguments,
      arguments: attempt?.given,
      operation,
      status,
      summary,
      error,
      data,
      stack,
      durationMs,
    });
    this.parts.log(stack ? 'error' : 'info', 'call', {
      requestId,
      caller: caller.name,
      skill,
      status: error?.code ?? status,
      durationMs,
      stack,
    });
    this.report(operation, error?.code ?? status);
    return { skill, operation, ...outcome, ...waiting, sessionId, requestId };
  }

  report(operation: Effect, status: string): void {
    for (const observe of this.observers) observe(operation, status);
  }

  /** A skill's error may quote a secret argument, which the log could not recognise without seeing the arguments. */
  #stackOf(cause: unknown, args: unknown[]): string | undefined {
    if (!(cause instanceof Error)) return undefined;
    return JSON.parse(this.parts.redactor.json({ stack: cause.stack, args })).stack;
  }

  async #perform(attempt: Attempt, scope: Scope): Promise<Outcome> {
    const { skill, args, effect, step, fingerprint = '' } = attempt;
    if (scope.readsOnly && (effect === 'write' || skill.confirm)) {
      throw new CallFailure(
        'permission_denied',
        `${skill.name} changes something or needs approval, so it was not run.`,
        'Call it with the tool for writes.',
      );
    }
    if (isComposite(skill)) {
      const { data, text } = await skill.orchestrate(args, step, scope, this);
      return { ...(await this.#succeeded(skill, data, scope, text)), ...(scope.dryRun && { dryRun: true }) };
    }
    const { caller, sessionId, requestId, recorded } = scope;
    const surroundings = this.#surroundings(skill, scope);
    const isSimulated =
      (scope.dryRun && !this.parts.skills.builtIn.includes(skill)) ||
      (recorded !== undefined && (effect === 'write' || skill.confirm === true));

    let isAsked = false;
    const confirm = (shown: JsonObject) =>
      scope.approver.confirm(
        { skill: skill.name, arguments: shown, sessionId, requestId },
        { step, fingerprint },
      );
    const prepare = async () => {
      attempt.given = await prepareArguments(skill, args, surroundings);
      isAsked = Boolean(skill.confirm) && !isSimulated && !scope.isApproved;
      if (isAsked) attempt.given = await asApproved(skill, attempt.given, confirm);
      stopIfAborted(scope.signal);
    };
    const run = () => this.#run(attempt, scope);

    if (isSimulated) {
      await prepare();
      const data = structuredClone(recorded?.get(step) ?? skill.mock ?? null);
      const example = data === null ? '' : ` A mock result: ${textOf(skill, data)}`;
      return {
        ...(await this.#succeeded(skill, data, scope, `Dry run: nothing was done.${example}`)),
        dryRun: true,
      };
    }
    if (!skill.run) {
      throw new CallFailure(
        'skill_execution_failed',
        `${skill.name} is a definition, with no code to run here.`,
        'Tell the user that it cannot be run.',
      );
    }
    const write = () =>
      once(
        { writes: this.writes, claims: this.parts.claims },
        {
          key: { caller: caller.name, requestId, step },
          fingerprint,
          inherited: scope.inherit?.(skill, fingerprint),
          prepare,
          run,
          fail: (failure) => failed(failure, this.parts.redactor),
        },
      );
    try {
      return await (effect === 'write' ? write() : prepare().then(run));
    } catch (error) {
      const { code, details } = failureOf(error);
      // The call is still to be made, so its approval stands.
      if (details.waiting || isOutage(error)) isAsked = false;
      if (step === '' && (details.noEffect || code === 'invalid_arguments')) await scope.onNoEffect?.();
      throw error;
    } finally {
      if (isAsked) await scope.approver.withdraw({ step, fingerprint });
    }
  }

  async #run(attempt: Attempt, scope: Scope): Promise<Outcome> {
    const { skill, args, given, effect, step, tried } = attempt;
    const signal = effect === 'write' ? undefined : scope.signal;
    const surroundings = { ...this.#surroundings(skill, scope), signal };
    try {
      return await this.#succeeded(
        skill,
        await execute(skill, given, surroundings, effect === 'write' ? 0 : (skill.retries ?? 0)),
        scope,
      );
    } catch (error) {
      stopIfAborted(signal);
      attempt.failure = failureOf(error);
      const answer = async () => {
        const data = await answerOf(
          skill,
          surroundings,
          (context) => typeof skill.onFailure === 'function' && skill.onFailure(given, context),
        );
        return this.#succeeded(skill, data, scope);
      };
      const outcome = tried.includes(skill)
        ? undefined
        : await runOnFailure({ skill, args, effect }, attempt.failure, {
            answer,
            check: (other) => this.check(other, scope),
            call: (other) => this.call({ ...other, step: `${step}/instead` }, scope, [...tried, skill]),
          });
      if (!outcome) throw attempt.failure;
      return {
        ...outcome,
        degraded: `${skill.name} failed: ${failed(attempt.failure, this.parts.redactor).summary}`,
      };
    }
  }

  #succeeded(
    skill: Skill,
    data: unknown,
    { caller, summaryLimit = 0 }: Scope,
    text = textOf(skill, data),
  ): Promise<Outcome> {
    const pageLength = Math.max(summaryLimit, skill.summaryLimit ?? DEFAULT_SUMMARY_LIMIT);
    return succeeded(data, { text, pageLength }, { results: this.#results, caller: caller.name });
  }

  #surroundings(
    skill: Skill,
    { caller, sessionId, requestId, timeZone, session, dryRun, recorded }: Scope,
  ): Surroundings {
    const state = stateOf(this.parts.database, { caller: caller.name, sessionId, skill: skill.name });
    const { dataDir } = this.parts;
    return {
      caller,
      sessionId,
      requestId,
      timeZone,
      session: structuredClone(session),
      dataDir,
      state: dryRun || recorded ? withoutSaving(state) : state,
    };
  }
}
