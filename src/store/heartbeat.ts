import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../common/package.js';
import type { DatabaseAddress } from './database.js';
import type { HeartbeatMessage } from './heartbeat-worker.js';

/**
 * Renews the leases of running writes. It has a thread and a connection of its own, so that it goes on while a skill
 * blocks the main thread or requests fill the pool.
 */
export class Heartbeat {
  #worker?: Worker;

  constructor(
    private readonly address: DatabaseAddress,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  start(owner: string): void {
    this.#worker ??= this.#spawn();
    this.#send({ owner, isAlive: true });
  }

  stop(owner: string): void {
    this.#send({ owner, isAlive: false });
  }

  async close(): Promise<void> {
    if (!this.#worker) return;
    this.#worker.ref();
    this.#send('stop');
    await once(this.#worker, 'exit').catch(() => undefined);
  }

  #send(message: HeartbeatMessage): void {
    this.#worker?.postMessage(message);
  }

  #spawn(): Worker {
    const worker = new Worker(packagePath('dist/heartbeat-worker.js'), {
      workerData: this.address,
      execArgv: [],
    });
    worker.unref();
    return worker.on('error', this.onFailure).on('exit', () => {
      this.#worker = undefined;
    });
  }
}
