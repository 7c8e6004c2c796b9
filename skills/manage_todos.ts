import { defineSkill, SkillError } from 'skill-router';

interface Todo {
  id: number;
  content: string;
  done: boolean;
}

const describe = ({ id, content }: Todo) => `${id}. ${content}`;

/** By exact text, by number, or by a part of the text that only one open item has. */
function findOpen(todos: Todo[], wanted: string): Todo {
  const open = todos.filter((todo) => !todo.done);
  const text = wanted.toLowerCase();
  const exact = open.find((todo) => todo.content.toLowerCase() === text);
  const number = text.match(/^#?(\d+)$/)?.[1];
  const matches = open.filter((todo) =>
    number ? todo.id === Number(number) : todo.content.toLowerCase().includes(text),
  );
  if (exact || matches.length === 1) return exact ?? matches[0];
  const choices = (matches.length > 0 ? matches : open).map(describe).join('; ') || 'none';
  throw new SkillError(
    `${matches.length > 0 ? 'Several to-dos match' : 'No open to-do matches'} "${wanted}". Open: ${choices}`,
    { hint: 'Give the number of the one that is meant.', noEffect: true },
  );
}

export default defineSkill({
  name: 'manage_todos',
  description:
    "Adds to, lists or completes items on the user's to-do list. Use to note a task or reminder, see what is left " +
    'to do, or tick something off. Not for inviting people to meetings. Returns the item or the open list.',
  examples: [
    'remind me to renew my passport',
    'add buy printer ink to my tasks',
    'what is still on my plate',
    'mark the tax return as done',
    'I finished the slides, cross that off',
    'I must not forget to water the plants',
    'make a note to call the bank on Monday',
    'show my todo list',
    'number 3 is done, check it off',
    '帮我记下来：周三上午去面试',
    '记一笔，下周二有个会要参加',
    '添加一个待办任务',
    '第三项做完了，标记完成',
    '别忘了交水电费',
    '记一下明天要取快递',
    '帮我记一下周四交材料',
    '提醒我下午给妈妈打电话，别忘了',
    '看看待办清单里还有什么事没做',
    '买牛奶那件事已经办完了，划掉吧',
  ],
  parameters: {
    type: 'object',
    properties: {
      action: { type: 'string', enum: ['add', 'list', 'complete'], description: 'What to do with the list.' },
      content: {
        type: 'string',
        maxLength: 2000,
        description: 'For add, the task. For complete, its number or text.',
      },
    },
    required: ['action'],
    additionalProperties: false,
  },
  effect: ({ action }) => (action === 'list' ? 'read' : 'write'),
  mock: { action: 'list', todos: [{ id: 1, content: 'Renew the passport', done: false }] },
  async run({ action, content = '' }, { state }) {
    if (action === 'list') {
      return { action, todos: ((await state.get<Todo[]>('todos')) ?? []).filter((todo) => !todo.done) };
    }
    const text = content.trim();
    if (!text)
      throw new SkillError(`"content" is needed to ${action} a to-do.`, {
        hint: 'Call again with it.',
        noEffect: true,
      });

    let id = 0;
    const todos = await state.update<Todo[]>('todos', (all = []) => {
      id = action === 'add' ? all.length + 1 : findOpen(all, text).id;
      if (action === 'add') return [...all, { id, content: text, done: false }];
      return all.map((todo) => (todo.id === id ? { ...todo, done: true } : todo));
    });
    return { action, todos: todos.filter((todo) => todo.id === id) };
  },
  summarize: ({ action, todos }) =>
    todos.length === 0
      ? 'The to-do list is empty.'
      : `${{ add: 'Added', list: 'To do', complete: 'Completed' }[action]}:\n${todos.map(describe).join('\n')}`,
});
