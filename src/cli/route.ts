import { type Command, Option } from 'commander';
import { TOOL_FORMATS, type ToolFormat } from '../catalog/tool-definition.js';
import { ellipsis } from '../common/text.js';
import type { Explanation, RouteRequest, RouteResult } from '../routing/contract.js';
import { print } from './output.js';
import { addCommand, type Flags, repeatable, wholeNumber, withAgent } from './settings.js';

export function addRoute(program: Command): void {
  addCommand(program, 'route <request...>', 'Show the shortlist for a request')
    .option('-k, --k <count>', 'how many candidates, at least 3 (default: sized by confidence)', wholeNumber)
    .option('--allow <skill>', 'consider only this skill; repeatable', repeatable)
    .option('--max-tokens <count>', 'shorten the list until its tools are about this size', wholeNumber)
    .option('--explain', 'show the evidence for each candidate')
    .addOption(new Option('--format <shape>', 'the shape of "tools" in --json').choices(TOOL_FORMATS))
    .action((words: string[], flags: Flags & Omit<RouteRequest, 'query'>) =>
      withAgent(flags, async (agent) => {
        const { k, allow, format, maxTokens, explain } = flags;
        print(
          flags,
          await agent.route({ query: words.join(' '), k, allow, format, maxTokens, explain }),
          describe,
        );
      }),
    );
}

function describeEvidence({
  matchedWords,
  similarity,
  clause,
  nearestExample,
  notFor,
  fromHistory,
  named,
}: Explanation): string {
  const quote = (text: string) => JSON.stringify(ellipsis(text, 60));
  return [
    named && 'named outright',
    `words: ${matchedWords.join(', ') || 'none'}`,
    similarity !== undefined && `similarity ${similarity.toFixed(2)}`,
    nearestExample && `nearest example ${quote(nearestExample)}`,
    notFor && `not for ${quote(notFor)}`,
    fromHistory ? 'from the history' : clause && `clause ${quote(clause)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function describe({ candidates, fallback, confidence, noMatch, degraded }: RouteResult<ToolFormat>): string {
  const width = Math.max(...candidates.map(({ name }) => name.length));
  const lines = candidates.map(
    ({ name, description, score, evidence }) =>
      `${score.toFixed(2)}  ${name.padEnd(width)}  ${ellipsis(description.replace(/\s+/g, ' '), 70)}${evidence ? `\n      ${describeEvidence(evidence)}` : ''}`,
  );
  const verdict = `Confidence ${confidence.toFixed(2)}${noMatch ? ': no skill seems to fit' : ''}`;
  return [...lines, `   +  ${fallback.name}`, verdict, degraded ?? []].flat().join('\n');
}
