import { type Command, Option } from 'commander';
import { partsOf } from '../application/parts.js';
import { ellipsis } from '../common/text.js';
import { TOOL_FORMATS, type ToolFormat } from '../providers/tool-definition.js';
import { type Diagnosis, diagnose } from '../quality/diagnose.js';
import type { RouteRequest, RouteResult } from '../routing/contract.js';
import { describeEvidence } from '../routing/ranking/evidence-words.js';
import { print } from './output.js';
import { addCommand, type Flags, repeatable, wholeNumber, withAgent } from './settings.js';

export function addRoute(program: Command): void {
  addCommand(program, 'route <request...>', 'Show the shortlist for a request')
    .option('-k, --k <count>', 'how many candidates, at least 3 (default: sized by confidence)', wholeNumber)
    .option('--allow <skill>', 'consider only this skill; repeatable', repeatable)
    .option('--max-tokens <count>', 'shorten the list until its tools are about this size', wholeNumber)
    .option('--explain', 'show the evidence for each candidate')
    .option('--expect <skill>', 'say why this skill lost, and to what; exit 1 if it is not offered')
    .addOption(new Option('--format <shape>', 'the shape of "tools" in --json').choices(TOOL_FORMATS))
    .action((words: string[], flags: Flags & Omit<RouteRequest, 'query'> & { expect?: string }) =>
      withAgent(flags, async (agent) => {
        const { k, allow, format, maxTokens, explain } = flags;
        const request = { query: words.join(' '), k, allow, format, maxTokens, explain };
        const result = await agent.route(request);
        const expected = flags.expect
          ? await diagnose(partsOf(agent).router, request, result.candidates, flags.expect)
          : undefined;
        print(
          flags,
          { ...result, expected },
          () => describe(result) + (expected ? describeDiagnosis(expected) : ''),
        );
        if (expected && !expected.isOffered) process.exitCode = 1;
      }),
    );
}

function describe({ candidates, fallback, confidence, noMatch, degraded }: RouteResult<ToolFormat>): string {
  const width = Math.max(...candidates.map(({ name }) => name.length));
  const lines = candidates.flatMap(({ name, description, score, evidence }) => [
    `${score.toFixed(2)}  ${name.padEnd(width)}  ${ellipsis(description.replace(/\s+/g, ' '), 70)}`,
    ...(evidence ? [`      ${describeEvidence(evidence)}`] : []),
  ]);
  const summary = `Confidence ${confidence.toFixed(2)}${noMatch ? ': no skill seems to fit' : ''}`;
  return [...lines, `   +  ${fallback.name}`, summary, degraded ?? []].flat().join('\n');
}

function describeDiagnosis({ name, rank, isOffered, lostTo, reasons }: Diagnosis): string {
  if (rank === 1) return `\n\n${name} is first.`;
  return [
    `\n\n${name} is ${rank ? `number ${rank}` : 'far down'}, and ${isOffered ? 'is' : 'is not'} offered. It lost to ${lostTo.map((rival) => rival.name).join(', ')}.`,
    ...reasons.map((reason) => `  ${reason}`),
    `To mend it, put the request’s words in its description, or run: skill-router teach ${name} "…"`,
  ].join('\n');
}
