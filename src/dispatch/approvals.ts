import { unlessAborted } from '../common/abort.js';
import type { Caller } from '../common/caller.js';
import { isOutage, messageOf, SkillRouterError } from '../common/errors.js';
import { hashOf } from '../common/hash.js';
import { SharedWork } from '../common/shared-work.js';
import { type Approval, type ApprovalKey, ApprovalStore } from '../store/approvals.js';
import type { Database } from '../store/database.js';
import type { Origin } from '../trace/contract.js';
import type { Waiting } from './call-result.js';
import { type Approve, CallFailure, type Proposal } from './contract.js';
import type { Approver, ProposedCall } from './scope.js';

type Pending = Proposal & ProposedCall & { origin: Origin };

function unasked(error: unknown): never {
  if (isOutage(error)) throw error;
  throw new CallFailure(
    'approval_required',
    `Nobody could approve this call, so it was not run. ${messageOf(error)}`,
    'Tell the user.',
  );
}

/** Asks a person about calls: through the `approve` callback, or else by leaving the call to wait in the store. */
export class Approvals {
  readonly #store: ApprovalStore<Pending>;
  /** Repeats that arrive together get one answer, so that none can run what another was refused. */
  readonly #questions = new SharedWork<Approval<Proposal>>();

  constructor(
    database: Database,
    private readonly closing: AbortSignal,
    private readonly approve?: Approve,
  ) {
    this.#store = new ApprovalStore(database);
  }

  async waiting(caller: Caller): Promise<(Waiting & Proposal)[]> {
    const pending = await this.#store.waiting(caller.name);
    return pending.map(({ id, decision, step, fingerprint, origin, ...proposal }) => ({
      approvalId: id,
      ...proposal,
    }));
  }

  /** Records the answer, and gives the request, which finds it when run again. */
  async decide(id: string, isApproved: boolean, caller: Caller): Promise<Origin> {
    const pending = await this.#store.decide(caller.name, id, isApproved ? 'approved' : 'declined');
    if (pending) return pending.origin;
    throw new SkillRouterError(
      'not_found',
      'No call is waiting under that id. It may have been answered, or have expired.',
    );
  }

  approverFor(origin: Origin, { name: caller }: Caller): Approver {
    const { sessionId, requestId } = origin.request as Pick<Proposal, 'sessionId' | 'requestId'>;
    const keyOf = ({ step, fingerprint }: ProposedCall): ApprovalKey => ({
      caller,
      requestId,
      key: hashOf(JSON.stringify([caller, sessionId, requestId, step, fingerprint])),
    });
    return {
      confirm: (proposal, call) => this.#confirm(keyOf(call), { ...proposal, ...call, origin }),
      withdraw: (call) => this.#store.withdraw(keyOf(call)).catch(() => undefined),
    };
  }

  async #confirm(key: ApprovalKey, pending: Pending): Promise<Proposal['arguments']> {
    const { id, decision, skill, arguments: args } = await this.#ask(key, pending);
    if (decision === 'approved') return args;
    if (decision === 'declined')
      throw new CallFailure(
        'permission_denied',
        'The user declined this call, so it was not run.',
        'Do not try it again unless they ask.',
      );
    throw new CallFailure(
      'approval_required',
      `${skill} has not run: it waits for a person’s approval.`,
      'Tell the user, and do not call it again.',
      { waiting: { approvalId: id, skill, arguments: args } },
    );
  }

  async #ask(key: ApprovalKey, pending: Pending): Promise<Approval<Proposal>> {
    const { approve } = this;
    if (approve) return this.#questions.run(key.key, () => this.#askCallback(approve, key, pending));
    // The loop is the user's own, and cannot be resumed from here.
    if (pending.origin.kind === 'calls') unasked('Give createAgent an "approve" callback.');
    return (await this.#store.find(key)) ?? this.#store.open(key, pending);
  }

  async #askCallback(approve: Approve, key: ApprovalKey, pending: Pending): Promise<Approval<Proposal>> {
    const { step, fingerprint, origin, ...proposal } = pending;
    // A person at hand can be asked while the store is down. By then a write has been refused, so this is a read.
    const earlier = await this.#store.find(key).catch(() => undefined);
    if (earlier?.decision) return earlier;
    const answer = await unlessAborted(async () => approve(structuredClone(proposal)), this.closing).catch(
      unasked,
    );
    const decision = answer === true ? 'approved' : 'declined';
    if (decision === 'declined') await this.#store.open(key, pending, decision).catch(() => undefined);
    return { ...proposal, id: '', decision };
  }
}
