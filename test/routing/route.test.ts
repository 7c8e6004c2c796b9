import { resolve } from 'node:path';
import { createRouter, selectTools } from 'skill-router';
import { afterAll, describe, expect, it } from 'vitest';
import { GIT, OFFICE } from '../support/catalogs.js';
import { names, openRouter, startNode } from '../support/product.js';

const router = await createRouter({ skills: OFFICE });
afterAll(() => router.close());
const toolNames = (result) => result.tools.map((tool) => tool.function.name);

describe('route', () => {
  it('finds a skill by meaning, and adds the fallback to the tools alone', async () => {
    const result = await router.route({ query: 'I need a cab to the station' });
    expect(names(result)[0]).toBe('order_taxi');
    expect(result.fallback.name).toBe('general_fallback');
    expect(toolNames(result)).toEqual([...names(result), 'general_fallback']);
    expect(result).not.toHaveProperty('degraded');
  });

  it.each([
    [1, 3],
    [5, 5],
    [99, OFFICE.length],
  ])('gives k = %i as %i candidates', async (k, count) => {
    expect((await router.route({ query: 'weather', k })).candidates).toHaveLength(count);
  });

  it('offers only what is allowed', async () => {
    const query = 'use get_weather';
    expect(names(await router.route({ query, allow: ['play_music', 'unknown'] }))).toEqual(['play_music']);
    expect(toolNames(await router.route({ query, allow: [] }))).toEqual(['general_fallback']);
  });

  it('brings along allowed skills that a candidate requires, as tools only', async () => {
    const skills = [...GIT, { name: 'pay', requires: ['login'] }, { name: 'login', requires: ['pay'] }];
    const withLogin = await openRouter({ skills });
    const query = 'pay, then git commit and git push';
    const result = await withLogin.route({ query, k: 3 });
    expect(names(result)).not.toContain('login');
    expect(toolNames(result)).toContain('login');
    expect(toolNames(await withLogin.route({ query, allow: ['pay'] }))).toEqual(['pay', 'general_fallback']);
  });

  it('says when nothing fits, and still offers three', async () => {
    const result = await (await openRouter({ skills: GIT })).route({ query: 'will it rain tomorrow' });
    expect(result.noMatch).toBe(true);
    expect(result.candidates).toHaveLength(3);
  });

  it('matches parts of identifiers and of Chinese words', async () => {
    const extra = [
      { name: 'addActivity_crm' },
      { name: 'addPerson_crm' },
      { name: 'r1', description: '生成周报' },
    ];
    const mixed = await openRouter({ skills: [...OFFICE, ...extra] });
    expect(names(await mixed.route({ query: 'add person' }))[0]).toBe('addPerson_crm');
    expect(names(await mixed.route({ query: '周报' }))[0]).toBe('r1');
  });

  it.each([
    [{}, '"query" is required'],
    [{ query: ' ' }, '"query" must'],
    [{ query: 'a', k: '3' }, '"k" must be integer, but got "3"'],
    [{ query: 'a', alow: [] }, 'Did you mean "allow"?'],
    [{ query: 'a'.repeat(1_000_001) }, 'more than 1000000 characters'],
  ])('refuses a malformed request: %#', async (request, message) => {
    await expect(router.route(request)).rejects.toThrow(message);
  });

  it('loads no database, server or LLM client, and lets the process end unclosed', async () => {
    const script = `
      import { register, createRequire } from 'node:module';
      register('data:text/javascript,export function resolve(name, context, next) { console.error(name); return next(name); }');
      const { createRouter } = await import('skill-router');
      const router = await createRouter({ skills: [{ name: 'ping' }] });
      console.log((await router.route({ query: 'ping' })).candidates[0].name);
      console.error(Object.keys(createRequire(import.meta.url).cache).join());`;
    const { stdout, stderr } = await startNode(['--input-type=module', '-e', script], { cwd: resolve() })
      .exited;
    expect(stdout).toBe('ping\n');
    expect(stderr).toMatch(/porter2/);
    expect(stderr).not.toMatch(/hono|drizzle|sqlite|openai|pino|modelcontextprotocol/);
  });
});

describe('selectTools', () => {
  const user = (content) => ({ role: 'user', content });
  const select = async (selection) => (await selectTools(router, selection)).skills.map(({ name }) => name);
  const opening = [user('weather in Paris'), { role: 'assistant', content: 'Sunny.' }];

  it('keeps the list as it is on one topic, and appends for another', async () => {
    const offered = await select({ messages: opening });
    expect(await select({ messages: [...opening, user('and the forecast for Rome?')], offered })).toEqual(
      offered,
    );

    const grown = await select({ messages: [...opening, user('translate this into German')], offered });
    expect(grown.slice(0, offered.length)).toEqual(offered);
    expect(grown).toContain('translate_text');
  });

  it('makes room at the cap, sparing tools that were called', async () => {
    const called = { role: 'assistant', content: [{ type: 'tool_use', name: 'get_weather', input: {} }] };
    const offered = ['get_weather', 'resize_image', 'create_issue', 'general_fallback'];
    const chosen = await select({ messages: [called, user('play a song')], offered, maxTools: 4 });
    expect(chosen).toEqual(expect.arrayContaining(['get_weather', 'play_music', 'general_fallback']));
    expect(chosen).not.toContain('create_issue');
  });
});
