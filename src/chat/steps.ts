import type { Scope } from '../dispatch/scope.js';
import { totalUsage, type Usage, usageOf } from '../providers/usage.js';
import type { Answer, Prompt } from './llm.js';
import type { ChatParts } from './parts.js';

/** Asks the LLM once for each step, however often the request is run, and adds up what that took. */
export class Steps {
  usage: Usage = usageOf(0, 0, 0);

  constructor(
    private readonly llm: ChatParts['llm'],
    private readonly scope: Scope,
  ) {}

  async ask(step: string, prompt: Prompt): Promise<Answer> {
    const { trace, signal } = this.scope;
    const answer = await this.scope.remember<Answer & { isCutOff?: boolean }>(step, () =>
      this.llm.complete({ ...prompt, step, trace, signal }),
    );
    this.usage = totalUsage([this.usage, answer.usage]) ?? this.usage;
    // A journal of version 1 has `isCutOff` in place of `finish`.
    return answer.isCutOff ? { ...answer, finish: 'length' } : answer;
  }
}
