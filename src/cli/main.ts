#!/usr/bin/env node
import { runCommand } from './program.js';

// Caught here, or it would pass for a skill's stray error and leave the exit code at 0.
await runCommand(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
// A skill that timed out may still hold a socket open, and must not hold up the command.
process.stdout.write('', () => setTimeout(() => process.exit(), 200).unref());
