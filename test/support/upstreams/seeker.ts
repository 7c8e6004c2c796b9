export const SEARCH = 'general_fallback';

/** The name under which a tool is among `names`: its own, or that with a namespace in front. */
export const callableAs = (names, { name }) =>
  names.find((other) => other === name || other.endsWith(`__${name}`));

/** A model that finds a tool, calls it and answers. `wants` maps words of the user's to `{ name, description }`. */
export const seeker =
  (wants) =>
  ({ callable, lastUserText, calledSinceUser }) => {
    const tool = Object.entries(wants).find(([words]) => lastUserText.includes(words))?.[1];
    if (!tool) return { text: 'No tool is needed.' };
    if (callableAs(calledSinceUser, tool)) return { text: 'Done.', thinks: true };
    const name = callableAs(callable, tool);
    if (name) return { calls: [[name, {}]], thinks: true };
    if (callable.includes(SEARCH)) return { calls: [[SEARCH, { request: tool.description }]], thinks: true };
    return { text: 'There is no such tool.' };
  };
