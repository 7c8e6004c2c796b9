import { createAgent } from 'skill-router';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { lastingFolder } from '../support/files.js';
import { BUNDLED, names } from '../support/product.js';

const agent = await createAgent({ skills: BUNDLED, dataDir: lastingFolder() });
afterAll(() => agent.close());
const call = (name, args, timeZone) => agent.dispatch({ name, arguments: args, timeZone });

it.each([
  ['今天适合出门跑步吗', 'get_weather'],
  ['帮我记一下周五开会', 'manage_todos'],
  ['给张三发一封邮件', 'send_email'],
  ['写周报', 'generate_weekly_report'],
])('ranks %s first for %s, which lacks it as an example', async (query, name) => {
  expect(names(await agent.route({ query }))[0]).toBe(name);
  expect(agent.router.catalog.find(name).examples).not.toContain(query);
});

it.each([
  ['上周', 'Asia/Shanghai', '2025-03-03', '2025-03-09'],
  ['last week', 'America/New_York', '2025-02-24', '2025-03-02'],
  ['2024-Q1', 'UTC', '2024-01-01', '2024-03-31'],
  ['December', 'UTC', '2024-12-01', '2024-12-31'],
  ['2025-03-01 to yesterday', 'UTC', '2025-03-01', '2025-03-08'],
])('reads %s in %s, late on a Sunday in London', async (period, timeZone, from, to) => {
  vi.useFakeTimers({ now: new Date('2025-03-09T20:00:00Z'), toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  expect((await call('query_sales', { period }, timeZone)).debug.data.period).toEqual({ from, to });
});

it.each([
  ['query_sales', {}, /^Sample data.*\n.*\$\d+/],
  ['query_inventory', { product: '显示器' }, /^Sample data.*\nOffice monitor: 12 \(low\)$/],
  ['search_customers', { query: '上海' }, /^Sample data.*\nC002/],
  [
    'generate_weekly_report',
    { done: ['上线'], risks: ['延期'] },
    /^# 周报.*已完成\n- 上线.*- 无.*风险\n- 延期$/s,
  ],
  ['generate_daily_report', { done: ['a'], period: '2025-01-06' }, /^# Daily report 2025-01-06\n/],
  ['generate_monthly_report', { done: ['a'], period: '2024-02' }, /2024-02-01 – 2024-02-29/],
  ['convert_units', { value: 212, from: 'Fahrenheit', to: '摄氏度' }, /= 100 /],
  ['convert_units', { value: 3, from: '斤', to: 'kg' }, /= 1.5 /],
  ['convert_units', { value: 3, from: 'kg', to: 'km' }, /cannot be converted/],
  ['get_current_time', { timeZone: 'Tokyo' }, /\+09:00 \(Asia\/Tokyo\)/],
])('%s answers %j', async (name, args, summary) => {
  expect((await call(name, args)).summary).toMatch(summary);
});
