import { Console } from 'node:console';
import { join } from 'node:path';
import type { Command } from 'commander';
import { userDirectories } from '../common/user-cache.js';
import { keepRunning } from './serve.js';
import { addCommand, type Flags, withAgent } from './settings.js';

export function addMcp(program: Command): void {
  addCommand(program, 'mcp', 'Be an MCP server on standard input and output')
    .option('--dry-run', 'make every call a dry run')
    .action(async (given: Flags, command: Command) => {
      // Standard output carries the protocol, so what a skill prints must go elsewhere.
      globalThis.console = new Console(process.stderr);
      const { serveOnStdio } = await import('../mcp/transports.js');
      // Some hosts start their servers in the root folder, where nothing can be written.
      const home = process.cwd() === '/' ? userDirectories.data : '.';
      const index =
        command.getOptionValueSource('index') === 'default' ? join(home, given.index) : given.index;
      const flags = { data: join(home, '.skill-router'), ...given, index };
      await withAgent(
        flags,
        (agent) => keepRunning(agent, flags, (stopped) => serveOnStdio(agent, stopped)),
        { waitForModel: false },
      );
    });
}
