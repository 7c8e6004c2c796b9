// The skills and requests behind test/fixtures/version-1.

export const FLOW = {
  'order.workflow.yaml': 'steps: [{skill: pay, arguments: {cents: 3}}, {skill: wire}]',
};

export function skillsFor(ran) {
  const write = (name, more) => ({ name, run: () => `${name} ${ran.push(name)}`, ...more });
  const fields = { cents: { type: 'integer' }, note: { type: 'string', default: 'none' } };
  return [
    // Version 1 filled in the defaults of MCP tools too, which are now left out.
    write('pay', { parameters: { properties: fields }, omitDefaults: true }),
    write('wire', { parameters: { properties: { to: { type: 'string' } } }, confirm: true }),
    write('hang', { timeoutMs: 5, run: () => new Promise(() => ran.push('hang')) }),
    write('count', { run: (_, { state }) => state.update('n', (n = 0) => n + 1) }),
  ];
}

export const REQUESTS = {
  paid: { name: 'pay', arguments: { cents: 1 }, requestId: 'paid' },
  unknown: { name: 'hang', requestId: 'unknown' },
  waiting: { name: 'wire', arguments: { to: 'nul \0, half \ud83d, path C:\\u0000' }, requestId: 'waiting' },
  counted: { name: 'count', sessionId: 's' },
  chat: { message: 'pay two cents', sessionId: 's', requestId: 'chat' },
  flow: { requestId: 'flow' },
};

/** The LLM must call `pay` with two cents, and then answer. */
export async function record(agent) {
  for (const name of ['paid', 'unknown', 'waiting', 'counted']) await agent.dispatch(REQUESTS[name]);
  await agent.chat(REQUESTS.chat);
  await agent.runWorkflow('order', REQUESTS.flow);
  await agent.teach({ skill: 'pay', query: 'settle up' });
}
