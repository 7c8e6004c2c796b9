import { describe, expect, it } from 'vitest';
import { lookalikes } from '../support/catalogs.js';
import { eventually } from '../support/product.js';
import { SEARCH, seeker } from '../support/upstreams/index.js';
import { enter, TOOLS, toolNamed, WAYS_IN } from '../support/ways-in.js';

/* The contract of `ToolSession`, which every way in must keep. */

const RAIN = 'will it rain in Oslo?';
const answers = () => ({ text: 'Fine.' });
const needsGit = seeker({ [RAIN]: toolNamed('git_push') });
const named = (...names) => names.map((name) => ({ name, description: 'Does what its name says.' }));

describe.each(Object.entries(WAYS_IN))('%s', (_, way) => {
  it('offers a shortlist, adds what a search finds, keeps it, and records the miss', async () => {
    const { agent, caller, send, say, seen, upstream } = await enter(way, needsGit);
    await say(RAIN);
    await say('and in Bergen?');
    expect(seen[0]).toEqual(expect.arrayContaining(['get_weather', SEARCH]));
    expect(seen[0].length).toBeLessThan(8);
    expect(seen.map((names) => names.includes('git_push'))).toEqual([false, true, true, true]);
    expect(upstream.refusals).toEqual([]);

    expect(await agent.misroutes()).toMatchObject([
      { query: RAIN, expected: ['git_push'], source: 'fallback' },
    ]);
    const traces = await Promise.all(
      (await agent.traces(caller)).map(({ requestId }) => agent.trace(requestId, caller)),
    );
    const events = traces.flatMap((trace) => trace.events);
    expect(events).toContainEqual(
      expect.objectContaining({
        type: 'route',
        query: RAIN,
        offered: expect.arrayContaining(['get_weather']),
      }),
    );
    expect(events).toContainEqual(expect.objectContaining({ type: 'misroute', skill: 'git_push' }));
    expect(await agent.traces()).toEqual([]);
    const metrics = await (await send('/metrics')).text();
    for (const name of ['searches', 'misroutes'])
      expect(metrics).toContain(`skill_router_${name}_total{via="${way.via}"} 1`);
    expect(metrics).toMatch(/skill_router_routes_total\{outcome="match"\} [1-9]/);
  });

  it.skipIf(way.via === 'mcp')('keeps the tools that the system prompt names', async () => {
    const { say, seen } = await enter(way, answers, {
      system: 'Look at `git_log` first, and end with set_alarm.',
    });
    await say(RAIN);
    expect(seen[0]).toEqual(expect.arrayContaining(['git_log', 'set_alarm']));
    expect(seen[0]).not.toContain('git_push');
  });

  describe.runIf(way.bringsTools)('with the agent’s own list', () => {
    const offered = async (tools, options) => {
      const { say, seen } = await enter(way, answers, { tools, skills: [], ...options });
      await say('fix the login bug');
      return seen[0];
    };
    const namesOf = (tools) => tools.map(({ name }) => name);

    it('passes a short one whole', async () => {
      expect(await offered(TOOLS.slice(0, 16))).toEqual(namesOf(TOOLS.slice(0, 16)));
      expect(await offered(TOOLS.slice(0, 17))).toContain(SEARCH);
      expect(await offered(TOOLS, { minTools: 30 })).toEqual(namesOf(TOOLS));
    });

    it('never cuts handoffs, final answers or a framework’s own tools', async () => {
      const own = named('transfer_to_billing', 'finalAnswer', 'exec_command', 'Read', 'Edit', 'Glob', 'Grep');
      const names = await offered([...TOOLS, ...own]);
      expect(names).toEqual(expect.arrayContaining(namesOf(own)));
      expect(names.length).toBeLessThan(own.length + 14);
    });

    it('keeps the others beside MCP tools, if they are few', async () => {
      const remote = TOOLS.map((tool) => ({ ...tool, name: `mcp__office__${tool.name}` }));
      const few = named('ponder', 'poke');
      const names = await offered([...remote, ...few]);
      expect(names).toEqual(expect.arrayContaining(namesOf(few)));
      expect(names).not.toContain('mcp__office__play_music');
      expect((await offered([...remote, ...lookalikes(60)])).length).toBeLessThan(15);
    });

    it('lets a misroute be taught, though no skill has that name', async () => {
      const { agent, say, seen } = await enter(way, needsGit, { skills: [] });
      await say(RAIN);
      const { query, expected } = await eventually(
        async () => (await agent.misroutes())[0] ?? expect.unreachable(),
      );
      await agent.teach({ query, skill: expected[0] });
      await expect(agent.teach({ query, skill: 'git_pash' })).rejects.toMatchObject({ code: 'not_found' });
      expect(await agent.lessons()).toMatchObject([{ skill: 'git_push' }]);
      expect(seen[0]).not.toContain('git_push');
    });
  });
});
