import { type Command, InvalidArgumentError } from 'commander';
import type { Lesson } from '../quality/contract.js';
import { print } from './output.js';
import { addCommand, type Flags, withAgent } from './settings.js';

const describe = ({ id, skill, query }: Lesson) => `${id}  ${skill}  ${JSON.stringify(query)}`;

export function addTeach(program: Command): void {
  addCommand(program, 'teach [skill] [request...]', 'Add a request to a skill’s examples')
    .option('--list', 'list what has been taught')
    .option('--remove <id>', 'forget one of them')
    .action(
      (skill: string | undefined, words: string[], flags: Flags & { list?: boolean; remove?: string }) => {
        if (!flags.list && !flags.remove && words.length === 0) {
          throw new InvalidArgumentError('Give a skill and a request, or --list, or --remove ID.');
        }
        return withAgent(flags, async (agent) => {
          if (flags.remove)
            return print(flags, await agent.forget(flags.remove), (lesson) => `Forgot ${describe(lesson)}`);
          if (!flags.list) {
            const lesson = await agent.teach({ skill: skill ?? '', query: words.join(' ') });
            return print(flags, lesson, () => `Taught ${describe(lesson)}`);
          }
          const feedback = (await agent.lessons()).filter((lesson) => !skill || lesson.skill === skill);
          print(flags, { feedback }, () => feedback.map(describe).join('\n') || 'Nothing has been taught.');
        });
      },
    );
}
