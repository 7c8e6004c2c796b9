import { resolve } from 'node:path';

export const referenceServer = (name, ...args) => ({
  command: process.execPath,
  args: [resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

export const ODD_SERVER = { command: process.execPath, args: [resolve('test/support/odd-server.mjs')] };
