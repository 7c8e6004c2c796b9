import { expect, it, vi } from 'vitest';
import { agentOn, agentWith, scriptedServer, tool } from '../support/mcp.js';
import { remoteServer } from '../support/remote-mcp.js';

const server = (settings) => scriptedServer([tool('a'), tool('b')], settings);

it('reads each host’s wrapper and spellings, or none', async () => {
  const { url } = await remoteServer('modern', { a: {} });
  const { command, args } = scriptedServer([tool('a')]);
  const { skills, call, warnings } = await agentWith({
    'flat.json': { $schema: 'x', flat: { command, args: [...args, '--port', 80, true], confirm: false } },
    'windsurf.json': { mcpServers: { wind: { serverUrl: url, env: null, autoApprove: [] } } },
    'gemini.json': { theme: 'dark', mcpServers: { gem: { httpUrl: url } } },
    'settings.json': { mcp: { servers: { code: { type: 'streamable-http', url } } } },
    'opencode.json': { mcp: { open: { type: 'local', command: [command, ...args], enabled: true } } },
  });
  expect(skills()).toEqual(['flat__a', 'wind__a', 'gem__a', 'code__a', 'open__a']);
  expect(JSON.parse((await call('flat__a')).summary).argv).toEqual(['--port', '80', 'true']);
  expect(warnings).toEqual([]);
});

it('reads Codex’s TOML', async () => {
  vi.stubEnv('PASSED', 'on');
  vi.stubEnv('FAR_BEARER', 'abc');
  const seen = [];
  const { url } = await remoteServer(
    'modern',
    { a: {}, b: {} },
    { intercept: (_, { headers }) => void seen.push(headers) },
  );
  const { command, args } = server();
  const { agent, skills, call, warnings } = await agentWith({
    'config.toml': `
      model = "any"
      [mcp_servers.near]
      command = ${JSON.stringify(command)}
      args = [${args.map((arg) => JSON.stringify(arg))}, "\${FOR_A_SHELL}", 1234567890123456789]
      env_vars = ["PASSED", "NOT_SET_ANYWHERE"]
      enabled_tools = ["a"]
      tool_timeout_sec = 90.5
      startup_timeout_sec = 40
      confirm = false
      [mcp_servers.far]
      url = "${url}"
      bearer_token_env_var = "FAR_BEARER"
      http_headers = { X-Plain = "1" }
      env_http_headers = { X-Passed = "PASSED" }
      disabled_tools = ["a"]
      [mcp_servers.off]
      command = "none"
      enabled = false`,
  });
  expect(warnings).toEqual([]);
  expect(skills()).toEqual(['near__a', 'far__b']);
  expect(agent.router.catalog.find('near__a').timeoutMs).toBe(90_500);
  expect(JSON.parse((await call('near__a')).summary)).toEqual({
    argv: ['${FOR_A_SHELL}', '1234567890123456789'],
    passed: 'on',
  });
  expect(Object.fromEntries(seen[0])).toMatchObject({
    authorization: 'Bearer abc',
    'x-plain': '1',
    'x-passed': 'on',
  });
});

it('names the line of a fault in TOML without quoting it, and refuses a file with no servers', async () => {
  const error = await agentWith({ 'a.toml': '\nkey = hunter2hunter2' }).catch((thrown) => thrown);
  expect(error.message).toContain('a.toml:2');
  expect(error.message).not.toContain('hunter2');
  await expect(agentWith({ 'a.json': { mcpServer: { a: server() } } })).rejects.toThrow('"mcpServers"');
});

it('leaves out only the bad or repeated entry, and says which', async () => {
  const bad = {
    text: ['npx thing', 'not an object'],
    empty: [{}, 'neither'],
    address: [{ url: 'localhost:80' }, '"url"'],
    header: [server({ headers: 'Bearer hunter2' }), '"headers" must be object'],
    long: [server({ env: { GUILD: 2 ** 60 } }), 'quotes'],
    permission: [server({ permission: ['hr'] }), 'Did you mean "permissions"?'],
    comfirm: [server({ comfirm: true }), 'Did you mean "confirm"?'],
    snake: [server({ trust_annotations: false }), 'Did you mean "trustAnnotations"?'],
    single: [server({ permissions: 'hr' }), '"permissions" must be array'],
    quoted: [server({ disabled: 'true' }), '"disabled" must be boolean'],
  };
  const entries = Object.fromEntries(Object.entries(bad).map(([name, [entry]]) => [name, entry]));
  const { skills, warnings } = await agentWith({
    'a.json': { mcpServers: { ...entries, good: server(), off: { disabled: true, args: 7 } } },
    'b.json': { mcpServers: { good: scriptedServer([tool('other')]) } },
  });
  expect(skills()).toEqual(['good__a', 'good__b']);
  for (const [name, [, part]] of Object.entries({ ...bad, good: [{}, 'b.json:3'] }))
    expect(warnings.find((text) => text.includes(`server "${name}"`))).toContain(part);
  expect(warnings.join()).not.toMatch(/hunter2|"off"/);
});

it('reports settings that have no effect', async () => {
  const { skills, warnings } = await agentWith({
    'a.json': {
      confirm: false,
      mcpServers: { s: server({ timeoutMS: 5, disabledTools: ['bb'], repeatable: ['zip'] }) },
    },
  });
  expect(skills()).toEqual(['s__a', 's__b']);
  expect(warnings).toEqual(
    ['"confirm" has no effect', 'Did you mean "timeoutMs"?', 'no tool "bb"', 'no tool "zip"'].map((part) =>
      expect.stringContaining(part),
    ),
  );
});

it('has lint find what it left out or ignored', async () => {
  const { agent } = await agentWith({
    'a.json': { mcpServers: { bad: {}, s: scriptedServer([tool('a'), tool('a'), {}], { timeoutMS: 5 }) } },
  });
  expect((await agent.lint()).filter(({ skill }) => !skill).map(({ rule }) => rule)).toEqual([
    'setting-unmatched',
    'server-skipped',
    'name-repeated',
    'tool-skipped',
  ]);
});

it('takes for repeatable only the writes that are meant to be repeated', async () => {
  const again =
    'browser_click browser_press_key scroll typeText browser_navigate_back next_page undo run_command run_tests ' +
    'execute_shell_command bash browser_evaluate browser_take_screenshot get_order listIssues crm_search';
  const once =
    'create_issue send_message execute_payment execute_sql run_payroll create_list list_append ' +
    'get_or_create_user charge_next_invoice tap_to_pay test_payment set_type';
  const tools = `${again} ${once}`.split(' ').map((name) => tool(name));
  const marked = [
    tool('put', { annotations: { idempotentHint: true } }),
    tool('get_ticket', { annotations: { readOnlyHint: false } }),
    tool('click'),
  ];
  const { agent } = await agentOn({
    crm: scriptedServer(tools),
    marked: scriptedServer(marked),
    wary: scriptedServer(marked.slice(0, 1), { trustAnnotations: false }),
    listed: scriptedServer(marked, { repeatable: ['get_ticket'] }),
    none: scriptedServer(marked, { repeatable: false }),
  });
  expect(agent.router.catalog.skills.filter((skill) => skill.repeatable).map(({ name }) => name)).toEqual([
    ...again.split(' ').map((name) => `crm__${name}`),
    ...['marked__put', 'marked__click', 'listed__get_ticket'],
  ]);
});
