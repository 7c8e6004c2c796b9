import type { Command } from 'commander';
import { print } from './output.js';
import { addCommand, type Flags, withAgent } from './settings.js';

export function addChat(program: Command): void {
  addCommand(program, 'chat <message...>', 'Ask the LLM, with routed skills').action(
    (words: string[], flags: Flags) =>
      withAgent(flags, async (agent) => {
        print(
          flags,
          await agent.chat({ message: words.join(' '), sessionId: 'local' }),
          ({ reply }) => reply,
        );
      }),
  );
}
