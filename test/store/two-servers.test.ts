import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { POSTGRES_BIN, startPostgres } from '../support/postgres.js';
import { eventually, names, startService } from '../support/product.js';
import { scriptedLlm } from '../support/stand-ins.js';

const postgres = POSTGRES_BIN && startPostgres();
const FILES = {
  hang: '',
  'skills/office.json': OFFICE,
  'skills/flow.workflow.yaml': 'steps: [{skill: pay}, {skill: wait}]',
  'skills/own.js': `import { appendFileSync, existsSync } from 'node:fs';
    export default [
      { name: 'pay', run: () => new Promise((done) => setTimeout(done, 100, appendFileSync('ledger', 'paid;'))) },
      { name: 'wait', effect: 'read', run: () => existsSync('hang') && new Promise(() => appendFileSync('waiting', '')) },
    ];`,
};

/** They start, and migrate an empty database, at the same moment. */
async function startTwo(env = {}) {
  const options = { cwd: folder(FILES), env: { ...env, DATABASE_URL: postgres.newDatabase() } };
  const servers = await Promise.all([startService([], options), startService([], options)]);
  for (const { output } of servers) expect(output.stderr).not.toContain('unavailable');
  return { servers, cwd: options.cwd, ledger: () => readFileSync(join(options.cwd, 'ledger'), 'utf8') };
}

describe.skipIf(!postgres)('two servers on PostgreSQL', () => {
  it('run 50 concurrent repeats of a write once, and share feedback', async () => {
    const { servers, ledger } = await startTwo();
    const answers = await Promise.all(
      Array.from({ length: 50 }, (_, at) =>
        servers[at % 2].post('/dispatch', { name: 'pay', requestId: 'r' }),
      ),
    );
    expect([ledger(), ...new Set(answers.map(({ body }) => body.status))]).toEqual(['paid;', 'ok']);

    await servers[0].post('/feedback', { query: 'the usual', skill: 'set_alarm' });
    await eventually(async () =>
      expect((await servers[1].post('/route', { query: 'the usual' })).body.confidence).toBe(1),
    );
  });

  it('carry on a conversation and a workflow when one is killed', async () => {
    const llm = await scriptedLlm('Sunny.');
    const {
      servers: [one, two],
      cwd,
      ledger,
    } = await startTwo(llm.env);
    await one.post('/chat', { message: 'weather in Paris?', sessionId: 's' });
    one.post('/workflows/flow/run', { requestId: 'w' }).catch(() => undefined);
    await eventually(() => expect(existsSync(join(cwd, 'waiting'))).toBe(true));
    one.child.kill('SIGKILL');
    rmSync(join(cwd, 'hang'));

    expect([(await two.post('/workflows/flow/run', { requestId: 'w' })).body.status, ledger()]).toEqual([
      'ok',
      'paid;',
    ]);
    await two.post('/chat', { message: 'and Madrid?', sessionId: 's' });
    expect(llm.requests[1].body.messages.map(({ content }) => content)).toEqual([
      'weather in Paris?',
      'Sunny.',
      'and Madrid?',
    ]);
  });

  it('route while the database is down, refuse writes, and recover', async () => {
    const {
      servers: [server],
      ledger,
    } = await startTwo();
    const pay = async () => (await server.post('/dispatch', { name: 'pay', requestId: 'r' })).body;
    postgres.stop();
    try {
      expect(names((await server.post('/route', { query: 'will it rain?' })).body)[0]).toBe('get_weather');
      expect((await pay()).error.message).toMatch(/Nothing was done.*database is unavailable/);
    } finally {
      postgres.start();
    }
    expect([(await pay()).status, ledger()]).toEqual(['ok', 'paid;']);
  });
});
