import { completion, standIn } from './stand-ins.js';

/** What a prompt of `reindex --expand` asks for. */
export function askedIn({ body }) {
  const prompt = body.messages[0].content;
  const { tools, others } = JSON.parse(prompt.split('\n').at(-1));
  const language = prompt.match(/\{"([\w-]+)": \["<request>"/)?.[1] ?? 'en';
  return { language, names: tools.map(({ name }) => name), others: others.map(({ name }) => name) };
}

export const exampleOf = (name, language = 'en', round = 1) =>
  `purple folder ${[...name].reverse().join('').replaceAll('_', '')} ${language} ${round}`;

/** An LLM that writes two examples for each skill. `alter` may spoil its reply, or answer by itself. */
export async function exampleWriter(alter = (reply, _asked, _response) => reply) {
  const rounds = new Map();
  const server = await standIn(async (request, response) => {
    const asked = askedIn(request);
    const answers = asked.names.map((name) => {
      const key = `${name} ${asked.language}`;
      const example = exampleOf(name, asked.language, rounds.set(key, (rounds.get(key) ?? 0) + 1).get(key));
      return [name, { [asked.language]: [example, `${example}: post to #ops`] }];
    });
    const reply = await alter(JSON.stringify(Object.fromEntries(answers)), asked, response);
    return typeof reply === 'string' ? completion(reply) : undefined;
  });
  return {
    env: { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_MODEL: 'scripted' },
    /** What it has been asked since this was last called. */
    take: () => server.requests.splice(0).map(askedIn),
  };
}
