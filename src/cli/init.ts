import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { CONFIG_FILE } from './config.js';
import { print } from './output.js';

const FILES = {
  [CONFIG_FILE]: `# Any option of the command, in camelCase. Secrets belong in the environment.
skills: skills
# mcp: .vscode/mcp.json
# overrides: overrides.yaml
`,
  'skills/count_words.ts': `import { defineSkill } from 'skill-router';

export default defineSkill({
  name: 'count_words',
  description:
    'Counts the words in a text. Use for how long a draft, essay or message is. ' +
    'Not for summarising or checking it. Returns the number of words.',
  examples: ['how many words is this paragraph', '数一下这段话有多少个词'],
  parameters: {
    type: 'object',
    properties: { text: { type: 'string', description: 'The text to count.' } },
    required: ['text'],
    additionalProperties: false,
  },
  effect: 'none',
  run({ text }) {
    const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)];
    return { words: segments.filter((segment) => segment.isWordLike).length };
  },
});
`,
  'cases.jsonl': `{"query": "what is the word count of my essay?", "expected": ["count_words"]}
{"query": "book me a flight to Rome", "expected": []}
`,
  '.gitignore': 'node_modules/\nindex/\n.skill-router/\n',
};

const NEXT = `Try:
  skill-router call count_words '{"text": "one two three"}'
  skill-router lint
  skill-router eval cases.jsonl
  skill-router serve`;

export function addInit(program: Command): void {
  program
    .command('init [folder]')
    .description('Start a project, with one skill, its cases and a config file')
    .option('--json', 'print the result as JSON')
    .action(async (folder: string | undefined, flags: { json?: boolean }) => {
      const result = { created: [] as string[], kept: [] as string[] };
      for (const [name, content] of Object.entries(FILES)) {
        const path = join(folder ?? '.', name);
        const exists = existsSync(path);
        result[exists ? 'kept' : 'created'].push(path);
        await mkdir(dirname(path), { recursive: true });
        if (!exists) await writeFile(path, content, { flag: 'wx' });
      }
      print(flags, result, ({ created, kept }) =>
        [...created.map((path) => `Created ${path}`), ...kept.map((path) => `Kept ${path}`), NEXT].join('\n'),
      );
    });
}
