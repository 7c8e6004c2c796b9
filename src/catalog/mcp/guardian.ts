// Runs an MCP server, and stops it and all that it started once our input closes: that is, however our parent ends.
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'cross-spawn';
import { exactLines } from '../../common/exact-stream.js';
import { exactMessage } from './exact-results.js';

const GRACE_MS = 400;
const hasGroups = process.platform !== 'win32';

const [command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], detached: hasGroups });
const relayed =
  server.stdout && pipeline(server.stdout, exactLines(exactMessage), process.stdout).catch(() => undefined);

function signal(name: NodeJS.Signals): void {
  try {
    if (server.pid) process.kill(hasGroups ? -server.pid : server.pid, name);
  } catch {
    // They have all gone.
  }
}

function stop(): void {
  server.stdin?.end();
  setTimeout(() => signal('SIGTERM'), GRACE_MS);
  setTimeout(() => signal('SIGKILL'), 2 * GRACE_MS);
}

// Not piped: a server that has stopped reading must not keep us from seeing the end.
process.stdin.on('data', (data) => server.stdin?.write(data)).on('end', stop);
// Ctrl-C signals our whole group. The router hears it too, finishes its writes, and only then closes our input.
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => undefined);
server.stdin?.on('error', () => undefined);
server.on('error', (error) => {
  console.error(error.message);
  process.exit(1);
});
server.on('exit', async (code) => {
  signal('SIGKILL');
  // Its last answer may still be on its way, but a child that left the group could hold the pipe for ever.
  await Promise.race([relayed, sleep(2 * GRACE_MS)]);
  process.exit(code ?? 1);
});
