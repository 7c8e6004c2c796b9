import { once } from 'node:events';
import type { Command } from 'commander';
import type { Agent } from '../application/agent.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import type { ApiKey } from '../http/guard.js';
import type { ServerOptions } from '../http/server.js';
import { onReindex } from '../search/manifest.js';
import { print, remark } from './output.js';
import { addCommand, type Flags, repeatable, wholeNumber, withAgent } from './settings.js';

export function addServe(program: Command): void {
  addCommand(program, 'serve', 'Start the HTTP service')
    .option('--port <number>', 'the port; 0 takes a free one', wholeNumber, 3000)
    .option('--host <address>', 'the address; any but loopback needs SKILL_ROUTER_API_KEY', '127.0.0.1')
    .option('--allow-host <name>', 'a name that the service is reached by; repeatable', repeatable)
    .option(
      '--upstream <url>',
      'where the proxy at /v1 forwards to (default: OPENAI_BASE_URL, or else the provider)',
    )
    .option('--anthropic-upstream <url>', 'the same, for Anthropic’s protocol alone')
    .option(
      '--min-tools <count>',
      'a list of this many tools or fewer passes the proxy whole (default: 16)',
      wholeNumber,
    )
    .option('--no-defer-loading', 'have the proxy add tools only to the list, whatever the model')
    .option('--shadow', 'have the proxy change nothing, and count what it would have done')
    .option('--dry-run', 'make every request a dry run')
    .action(serve);
}

/** Takes up each reindex for as long as `work` runs, and tells it when the process is asked to stop. */
export async function keepRunning(
  agent: Agent,
  { index }: Flags,
  work: (stopped: Promise<unknown>) => Promise<void>,
): Promise<void> {
  const stopWatching = onReindex(index, () =>
    agent.reload().then(
      ({ skills }) => remark(`Reloaded: ${skills} skills`),
      (error: unknown) => remark(`Kept the old skills. ${messageOf(error)}`),
    ),
  );
  await work(Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])).finally(stopWatching);
}

/** The config file names the variable that holds each key, so that it can be kept in git. */
type KeyEntries = Record<string, Omit<ApiKey, 'name' | 'key'> & { env: string }>;

function keysFrom(entries: KeyEntries = {}): ApiKey[] {
  return Object.entries(entries).map(([name, { env, ...rights }]) => {
    const key = process.env[env];
    if (!key)
      throw new SkillRouterError(
        'invalid_config',
        `The API key "${name}" needs the variable ${env}, which is not set.`,
      );
    return { name, key, ...rights };
  });
}

async function serve(
  flags: Flags & Omit<ServerOptions, 'keys'> & { allowHost?: string[]; keys?: KeyEntries },
): Promise<void> {
  const { checkExposure, listen } = await import('../http/server.js');
  const options = {
    ...flags,
    keys: keysFrom(flags.keys),
    allowedHosts: flags.allowHost,
    apiKey: process.env.SKILL_ROUTER_API_KEY,
  };
  checkExposure(options);

  const run = (agent: Agent) =>
    keepRunning(agent, flags, async (stopped) => {
      const server = await listen(agent, options);
      const key = options.apiKey ? ' -H "authorization: Bearer $SKILL_ROUTER_API_KEY"' : '';
      print(
        flags,
        { url: server.url, skills: agent.router.catalog.skills.length },
        ({ url, skills }) =>
          `Routing ${skills} skills at ${url}\nTry:\n  curl ${url}/route${key} -H 'content-type: application/json' ` +
          `-d '{"query": "will it rain in Oslo tomorrow?"}'`,
      );
      await stopped;
      await server.close();
    });
  await withAgent(flags, run, { waitForModel: false, secrets: options.keys.map(({ key }) => key) });
}
