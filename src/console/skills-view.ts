import type { Finding } from '../quality/contract.js';
import { api, byId, element } from './page.js';

const SHOWN = 100;

export async function showSkills(): Promise<void> {
  const { skills } = await api<{ skills: { name: string; description: string }[] }>('skills');
  const found = new Map<string, string[]>();
  let status = 'checking…';

  function render(): void {
    const wanted = byId('filter').value.toLowerCase();
    const matching = skills.filter(({ name, description }) =>
      [name, description, found.get(name)].join(' ').toLowerCase().includes(wanted),
    );
    const cards = matching
      .slice(0, SHOWN)
      .map(({ name, description }) =>
        element(
          'li',
          {},
          element('span', { className: 'name' }, name),
          element('p', {}, description),
          ...(found.get(name) ?? []).map((text) => element('p', { className: 'finding' }, text)),
        ),
      );
    byId('skill-list').replaceChildren(...cards);
    byId('skill-count').textContent = `${cards.length} of ${skills.length} skills · ${status}`;
  }
  byId('filter').oninput = render;
  render();

  const { findings } = await api<{ findings: Finding[] }>('lint');
  for (const { skill, rule, message, mend } of findings)
    found.set(skill, [...(found.get(skill) ?? []), `${rule}: ${message} ${mend}`]);
  status = `${findings.length} lint findings`;
  render();
}
