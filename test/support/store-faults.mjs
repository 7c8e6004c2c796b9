// Requests that write, and a way to break each operation on the store, in the database drivers themselves.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { StatementSync } from 'node:sqlite';
import pg from 'pg';

let intercept;

/** Has `handler(operate, sql)` stand in for each operation from now on. Given nothing, it lets them be. */
export function interceptOperations(handler) {
  intercept = handler;
}

/** Lessons are polled and traces are written on timers, which would make the count differ from run to run. */
const through = (sql, operate) =>
  intercept && !/"(feedback|traces)"/.test(sql) ? intercept(operate, sql) : operate();

const statements = StatementSync.prototype;
for (const [name, method] of Object.entries({ all: statements.all, run: statements.run })) {
  statements[name] = function (...values) {
    return through(this.sourceSQL, () => method.apply(this, values));
  };
}
const { query } = pg.Pool.prototype;
pg.Pool.prototype.query = async function (config, values) {
  return through(config.text, () => query.call(this, config, values));
};

/** Calls `next` once an operation has ended, whether it is SQLite's, which is synchronous, or PostgreSQL's. */
export function after(operate, next) {
  const result = operate();
  return result instanceof Promise ? result.then(next) : next();
}

export const FILES = {
  'order.workflow.yaml': 'steps: [{skill: look}, {skill: charge, onError: continue}, {skill: ship}]',
};

/** Routing plays no part here, and a model would be loaded for every kill. */
const model = {
  id: 'flat',
  batchSize: 10,
  embedTexts: async (texts) => texts.map(() => Float32Array.of(1)),
  embedRequest: async (parts) => ({ whole: Float32Array.of(1), parts: parts.map(() => Float32Array.of(1)) }),
};

/** Each write adds a line to the ledger in `root`. */
export function optionsFor({ root, ...options }, onWrite = () => {}) {
  const write = (name, confirm) => ({
    name,
    confirm,
    run(_, { requestId }) {
      appendFileSync(join(root, 'ledger'), `${requestId} ${name}\n`);
      onWrite();
    },
  });
  const skills = [
    root,
    { name: 'look', effect: 'read', run() {} },
    write('note'),
    write('charge'),
    write('ship', true),
  ];
  return { ...options, skills, model, logLevel: 'silent' };
}

/** Sends the request, and approves what it asks. */
export async function send(agent, kind, requestId) {
  const result = await (kind === 'chat'
    ? agent.chat({ message: 'note it, and order', requestId })
    : agent.runWorkflow('order', { requestId }));
  return result.approvalId ? agent.decide(result.approvalId, { approve: true }) : result;
}
