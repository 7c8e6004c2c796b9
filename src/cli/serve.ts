import { once } from 'node:events';
import type { Command } from 'commander';
import { messageOf } from '../common/errors.js';
import { onReindex } from '../search/manifest.js';
import { print, remark } from './output.js';
import { addCommand, type Flags, repeatable, wholeNumber, withAgent } from './settings.js';

export function addServe(program: Command): void {
  addCommand(program, 'serve', 'Start the HTTP service')
    .option('--port <number>', 'the port; 0 takes a free one', wholeNumber, 3000)
    .option('--host <address>', 'the address; any but loopback needs SKILL_ROUTER_API_KEY', '127.0.0.1')
    .option('--allow-host <name>', 'a name that the service is reached by; repeatable', repeatable)
    .option('--dry-run', 'make every request a dry run')
    .action(serve);
}

async function serve(flags: Flags & { port: number; host: string; allowHost?: string[] }): Promise<void> {
  const { checkExposure, listen } = await import('../http/server.js');
  const apiKey = process.env.SKILL_ROUTER_API_KEY;
  const options = { host: flags.host, port: flags.port, allowedHosts: flags.allowHost, apiKey };
  checkExposure(options);

  await withAgent(
    flags,
    async (agent) => {
      const server = await listen(agent, options);
      const stopWatching = onReindex(flags.index, () =>
        agent.reload().then(
          ({ skills }) => remark(`Reloaded: ${skills} skills`),
          (error: unknown) => remark(`Kept the old skills. ${messageOf(error)}`),
        ),
      );
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);

      const key = apiKey ? ' -H "authorization: Bearer $SKILL_ROUTER_API_KEY"' : '';
      print(
        flags,
        { url: server.url, skills: agent.router.catalog.skills.length },
        ({ url, skills }) =>
          `Routing ${skills} skills at ${url}\nTry:\n  curl ${url}/route${key} -H 'content-type: application/json' ` +
          `-d '{"query": "will it rain in Oslo tomorrow?"}'`,
      );
      await stopped;
      stopWatching();
      await server.close();
    },
    { waitForModel: false },
  );
}
