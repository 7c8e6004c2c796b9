import { runCommand } from '../src/cli/program.js';

await runCommand(['reindex', ...process.argv.slice(2)]);
