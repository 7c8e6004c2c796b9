// Runs an MCP server, and stops it and all that it started once our input closes: that is, however our parent ends.
import spawn from 'cross-spawn';

const GRACE_MS = 400;
const hasGroups = process.platform !== 'win32';

const [command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'inherit', 'inherit'], detached: hasGroups });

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
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, stop);
server.stdin?.on('error', () => undefined);
server.on('error', (error) => {
  console.error(error.message);
  process.exit(1);
});
server.on('exit', (code) => {
  signal('SIGKILL');
  process.exit(code ?? 1);
});
