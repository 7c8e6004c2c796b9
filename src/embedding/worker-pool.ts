import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../common/package.js';
import type { Encoded } from './encoder.js';
import type { EncoderJob, EncoderReply } from './encoder-worker.js';
import { addGate, removeGate } from './exit-gate.js';
import type { ModelFiles } from './model-files.js';
import { letWorkerLoad, newBaton } from './runtime-handover.js';

interface Task {
  job: EncoderJob;
  resolve(result: Encoded[]): void;
  reject(error: Error): void;
}

interface Member {
  worker: Worker;
  /** Sent and not yet answered, oldest first. */
  tasks: Task[];
  hasAnswered: boolean;
}

/** Each worker holds its own copy of the model. */
const MAX_WORKERS = Math.min(availableParallelism(), 4);
/** A second job waits in the worker's own queue, so it never idles while the main thread is busy. */
const JOBS_PER_WORKER = 2;
const QUIET_MS = 100;
const EMPTY_JOB: EncoderJob = { inputs: [], isAlone: false };

/** Encoder threads, started as the load calls for them and replaced when they die. */
export class WorkerPool {
  readonly #members = new Set<Member>();
  readonly #urgent: Task[] = [];
  readonly #background: Task[] = [];
  #crowdedAt = 0;
  #closed = false;
  #maxWorkers = MAX_WORKERS;

  constructor(readonly files: ModelFiles) {
    this.#spawn();
  }

  run(inputs: EncoderJob['inputs'], priority: 'urgent' | 'background'): Promise<Encoded[]> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(new Error('the encoder is closed'));
      if (priority === 'background' || [...this.#members].some(({ tasks }) => tasks.length > 0))
        this.#crowdedAt = Date.now();
      const job = { inputs, isAlone: Date.now() - this.#crowdedAt > QUIET_MS };
      (priority === 'urgent' ? this.#urgent : this.#background).push({ job, resolve, reject });
      this.#assign();
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#rejectWaiting(new Error('the encoder is closed'));
    const stop = ({ worker }: Member) =>
      new Promise((resolve) => {
        worker.once('exit', resolve).ref();
        worker.postMessage('stop');
      });
    await Promise.all([...this.#members].map(stop));
  }

  #assign(): void {
    while (this.#urgent.length + this.#background.length > 0) {
      const member = this.#pick();
      const task = member && (this.#urgent.shift() ?? this.#background.shift());
      if (!task) return;
      member.tasks.push(task);
      member.worker.ref();
      member.worker.postMessage(task.job);
    }
  }

  #pick(): Member | undefined {
    if (this.#members.size === 0) return this.#spawn();
    const members = [...this.#members];
    const warm = members.filter((member) => member.hasAnswered);
    const [idlest] = (warm.length > 0 ? warm : members).sort((a, b) => a.tasks.length - b.tasks.length);
    if (idlest.tasks.length > 0 && warm.length === members.length && members.length < this.#maxWorkers)
      this.#spawn();
    return idlest.tasks.length < JOBS_PER_WORKER ? idlest : undefined;
  }

  #spawn(): Member {
    const workerData = { ...this.files, baton: newBaton(), gate: addGate() };
    const worker = new Worker(packagePath('dist/encoder-worker.js'), {
      workerData,
      execArgv: [],
    });
    // An empty job is answered once the model has loaded, so that no request waits on a cold worker needlessly.
    const member: Member = {
      worker,
      tasks: [{ job: EMPTY_JOB, resolve() {}, reject() {} }],
      hasAnswered: false,
    };
    worker.postMessage(EMPTY_JOB);
    this.#members.add(member);

    worker.on('message', (reply: EncoderReply | 'load') => {
      if (reply === 'load') return letWorkerLoad(workerData.baton);
      member.hasAnswered = true;
      const task = member.tasks.shift();
      if ('error' in reply) task?.reject(new Error(reply.error));
      else task?.resolve(reply.result);
      this.#assign();
      if (member.tasks.length === 0 && !this.#closed) worker.unref();
    });

    let failure = new Error('the encoder stopped');
    worker.on('error', (error: Error) => {
      failure = error;
    });
    worker.on('exit', () => {
      this.#members.delete(member);
      removeGate(workerData.gate);
      for (const task of member.tasks) task.reject(failure);
      // A model that cannot load would fail the same way in a replacement. Workers that have it go on alone.
      if (!member.hasAnswered && this.#members.size > 0) this.#maxWorkers = this.#members.size;
      else if (!member.hasAnswered) this.#rejectWaiting(failure);
      this.#assign();
    });
    return member;
  }

  #rejectWaiting(error: Error): void {
    for (const task of [...this.#urgent.splice(0), ...this.#background.splice(0)]) task.reject(error);
  }
}
