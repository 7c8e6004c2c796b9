import { type Command, Option } from 'commander';
import { TOOL_FORMATS, type ToolFormat } from '../catalog/tool-definition.js';
import { ellipsis } from '../common/text.js';
import type { RouteResult } from '../routing/contract.js';
import { print } from './output.js';
import { addCommand, type Flags, repeatable, wholeNumber, withAgent } from './settings.js';

export function addRoute(program: Command): void {
  addCommand(program, 'route <request...>', 'Show the shortlist for a request')
    .option('-k, --k <count>', 'how many candidates, at least 3 (default: sized by confidence)', wholeNumber)
    .option('--allow <skill>', 'consider only this skill; repeatable', repeatable)
    .addOption(new Option('--format <shape>', 'the shape of "tools" in --json').choices(TOOL_FORMATS))
    .action((words: string[], flags: Flags & { k?: number; allow?: string[]; format?: ToolFormat }) =>
      withAgent(flags, async (agent) => {
        const { k, allow, format } = flags;
        print(flags, await agent.route({ query: words.join(' '), k, allow, format }), describe);
      }),
    );
}

function describe({ candidates, fallback, confidence, noMatch, degraded }: RouteResult<ToolFormat>): string {
  const width = Math.max(...candidates.map(({ name }) => name.length));
  const lines = candidates.map(
    ({ name, description, score }) =>
      `${score.toFixed(2)}  ${name.padEnd(width)}  ${ellipsis(description.replace(/\s+/g, ' '), 70)}`,
  );
  const verdict = `Confidence ${confidence.toFixed(2)}${noMatch ? ': no skill seems to fit' : ''}`;
  return [...lines, `   +  ${fallback.name}`, verdict, degraded ?? []].flat().join('\n');
}
