#!/usr/bin/env node
import { runCommand } from './program.js';

await runCommand(process.argv.slice(2));
// A skill that timed out may still hold a socket open, and must not hold up the command.
process.stdout.write('', () => setTimeout(() => process.exit(), 200).unref());
