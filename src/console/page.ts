export const byId = <T extends HTMLElement = HTMLInputElement>(id: string) =>
  document.getElementById(id) as T;

/** Children are nodes or text, and never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export async function api<T>(path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<T> {
  // From the location without its credentials, which fetch would refuse.
  const response = await fetch(new URL(path, location.origin + location.pathname), {
    method,
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

/** A handler whose failure is shown on the page. */
export function shown(action: () => Promise<unknown>): (event?: Event) => void {
  return (event) => {
    if (event?.type === 'submit') event.preventDefault();
    byId('problem').textContent = '';
    action().catch((error: Error) => {
      byId('problem').textContent = error.message;
    });
  };
}

export const percent = (share: number) => `${Math.round(100 * share)}%`;
