import type { Candidate, RouteResult } from '../routing/contract.js';
import { describeEvidence } from '../routing/ranking/evidence-words.js';
import { api, byId, element, percent, shown } from './page.js';

const TYPING_PAUSE_MS = 200;
const LOADING_RETRY_MS = 1500;

let timer: number | undefined;
const queryNow = () => byId('query').value.trim();

function routeAfter(delay: number): void {
  window.clearTimeout(timer);
  timer = window.setTimeout(shown(route), delay);
}

async function route(): Promise<void> {
  const query = queryNow();
  const result = query
    ? await api<RouteResult & { tokens: number; catalogTokens: number }>('console/route', {
        query,
        explain: true,
      })
    : undefined;
  if (query !== queryNow()) return;
  byId('correct').hidden = !result;
  byId('candidates').replaceChildren(...(result?.candidates.map(card) ?? []));
  byId('verdict').textContent = '';
  if (!result) return;

  const { confidence, noMatch, degraded, tokens, catalogTokens } = result;
  const saved = Math.max(0, catalogTokens - tokens);
  byId('verdict').textContent = [
    `Confidence ${percent(confidence)}${noMatch ? ': no skill seems to fit' : ''}`,
    `${saved.toLocaleString('en')} tokens saved, of ${catalogTokens.toLocaleString('en')}`,
    degraded ?? [],
  ]
    .flat()
    .join(' · ');
  if (degraded) routeAfter(LOADING_RETRY_MS);
}

async function teach(skill: string): Promise<void> {
  const { id } = await api<{ id: string }>('feedback', { query: queryNow(), skill });
  const forget = async () => {
    await api(`feedback/${id}`, undefined, 'DELETE');
    byId('taught').replaceChildren();
    byId('query').focus();
    await route();
  };
  const undo = element('button', { className: 'small', onclick: shown(forget) }, 'Undo');
  byId('taught').replaceChildren(`This request is now an example of ${skill}. `, undo);
  await route();
  undo.focus();
}

function card({ name, description, score, evidence }: Candidate): HTMLElement {
  const row = element(
    'div',
    { className: 'row' },
    element('span', { className: 'name' }, name),
    element('progress', { value: score, ariaLabel: `Score of ${name}` }),
    element('span', { className: 'score' }, percent(score)),
    element(
      'button',
      { className: 'small', ariaLabel: `Mark ${name} as right`, onclick: shown(() => teach(name)) },
      'This is right',
    ),
  );
  return element(
    'li',
    {},
    row,
    element('p', {}, description.slice(0, 400)),
    element('p', { className: 'quiet' }, evidence ? describeEvidence(evidence) : ''),
  );
}

export async function showRoute(): Promise<void> {
  byId('ask').onsubmit = shown(route);
  byId('correct').onsubmit = shown(() => teach(byId('other').value.trim()));
  byId('query').oninput = () => {
    byId('taught').replaceChildren();
    routeAfter(TYPING_PAUSE_MS);
  };
  byId('query').focus();
  const { skills } = await api<{ skills: { name: string }[] }>('skills');
  byId('skill-names').replaceChildren(...skills.map(({ name }) => element('option', { value: name })));
}
