import { join, resolve } from 'node:path';
import { folder } from './files.js';
import { openAgent } from './product.js';

export const referenceServer = (name, ...args) => ({
  command: process.execPath,
  args: [resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

export const ODD_SERVER = { command: process.execPath, args: [resolve('test/support/odd-server.mjs')] };

/** A stdio server with these tools. What each call does is up to its arguments: see the script. */
export const scriptedServer = (tools, settings = {}) => ({
  command: process.execPath,
  args: [resolve('test/support/scripted-server.mjs'), JSON.stringify(tools)],
  confirm: false,
  ...settings,
});

export const tool = (name, more = {}) => ({
  name,
  inputSchema: { type: 'object', additionalProperties: true },
  ...more,
});

/** An agent on the config files `configs`, which are among `files`. */
export async function agentWith(files, configs = Object.keys(files), options = {}) {
  const root = folder(files);
  const warnings = [];
  const agent = await openAgent({
    skills: [],
    mcp: configs.map((name) => join(root, name)),
    onWarning: (text) => warnings.push(text),
    ...options,
  });
  return {
    ...{ agent, root, warnings },
    call: (name, args, more) => agent.dispatch({ name, arguments: args, ...more }),
    skills: () => agent.router.catalog.skills.map(({ name }) => name),
  };
}

export const agentOn = (servers, options = {}, files = {}) =>
  agentWith(
    { ...files, '.vscode/mcp.json': `// mine\n${JSON.stringify({ servers })}` },
    ['.vscode/mcp.json'],
    options,
  );
