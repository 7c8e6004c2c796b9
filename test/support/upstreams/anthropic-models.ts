/** 405 for Claude 4.5, wherever the name puts its version, and NaN for a name without one. */
function versionOf(model) {
  const [, major, minor = 0] = model.match(/claude-(?:[a-z]+-)?(\d+)(?:-(\d)(?!\d))?/) ?? [];
  return Number(major) * 100 + Number(minor);
}

export const isOld = (model) => versionOf(model) < 405;

export const takesAdditions = (model) => /opus|fable|mythos/.test(model) && versionOf(model) >= 408;

export const hasBeta = (headers, beta) => (headers['anthropic-beta'] ?? '').split(/\s*,\s*/).includes(beta);
