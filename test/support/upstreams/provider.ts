import { standIn } from '../stand-ins.js';

class Refusal extends Error {}

/** Ends the request with a 400. `rule` is for tests to go by; `message` and `details` go to the client. */
export function refuse(rule, message, details = {}) {
  throw Object.assign(new Refusal(message), { rule, ...details });
}

const spell = (part) =>
  JSON.stringify(part ?? null, (key, value) => (key === 'cache_control' ? undefined : value));

/** Tools and system come before the messages, so a cache survives only if they stay the same. */
function continues(before, now) {
  const parts = ({ tools, system, messages }) =>
    (before.chained || now.chained ? [tools] : [tools, system, ...messages]).map(spell);
  const later = parts(now);
  return parts(before).every((part, at) => part === later[at]);
}

/**
 * What the three stand-ins share. `serve(request, response, play)` answers a request, or gives `undefined` after
 * streaming. Once it has found no fault, it calls `play` for the model's reply.
 */
export async function provider({ behave, errorBody, serve }) {
  const refusals = [];
  const answers = [];
  const prompts = [];

  async function play({ body, view, prompt, usage }) {
    const seen = { ...view, round: prompts.push(prompt) - 1 };
    const reply = { calls: [], ...(await behave(seen)) };
    const answer = { ...reply, view: seen, body, usage: usage(reply) };
    answers.push(answer);
    return answer;
  }

  const server = await standIn(async (request, response) => {
    try {
      return await serve(request, response, play);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        // The client must not hang, and the test run must still fail.
        response.writeHead(500).end(error.stack);
        throw error;
      }
      refusals.push({ rule: error.rule, message: error.message, body: request.body });
      response.statusCode = error.status ?? 400;
      return errorBody(error);
    }
  });
  const keptPrefix = () => prompts.slice(1).map((prompt, at) => continues(prompts[at], prompt));
  return { ...server, refusals, answers, keptPrefix };
}

export const unknownPath = ({ method, url }) =>
  refuse('path', `Invalid URL (${method} ${url.pathname})`, { status: 404 });
