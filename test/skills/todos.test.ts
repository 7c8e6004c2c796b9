import { expect, it } from 'vitest';
import { folder } from '../support/files.js';
import { openAgent } from '../support/product.js';

const todosOf = (agent, sessionId) => (action, content) =>
  agent.dispatch({ name: 'manage_todos', arguments: { action, content }, sessionId });

it('keeps a session’s list across restarts, and from other sessions', async () => {
  const dataDir = folder();
  const first = todosOf(await openAgent({ dataDir }), 'a');
  await first('add', 'buy milk');
  await first('add', '交房租');
  await first('complete', 'MILK');

  const restarted = await openAgent({ dataDir });
  expect(await todosOf(restarted, 'a')('list')).toMatchObject({
    operation: 'read',
    summary: 'To do:\n2. 交房租',
  });
  expect((await todosOf(restarted, 'b')('list')).debug.data.todos).toEqual([]);
});

it('loses none of many additions at once', async () => {
  const todos = todosOf(await openAgent(), 'a');
  await Promise.all(Array.from({ length: 20 }, (_, n) => todos('add', `task ${n}`)));
  expect(new Set((await todos('list')).debug.data.todos.map(({ content }) => content)).size).toBe(20);
});

it('does not guess which item is meant', async () => {
  const todos = todosOf(await openAgent(), 'a');
  await todos('add', 'call Ana');
  await todos('add', 'call Bo');
  expect((await todos('complete', 'call')).error.message).toMatch(/Several.*1\. call Ana; 2\. call Bo/);
  expect((await todos('complete', '2')).summary).toBe('Completed:\n2. call Bo');
});
