import { readFile } from 'node:fs/promises';
import { partsOf } from '../application/parts.js';
import { packagePath } from '../common/package.js';
import { estimateTokens } from '../common/text.js';
import { catalogTokens } from '../quality/evaluate.js';
import { routeRequest } from '../routing/contract.js';
import type { Route } from './route.js';

const POLICY =
  "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const asset = (path: string, file: string, type: string): Route => ({
  method: 'GET',
  path,
  access: 'operator',
  async handle() {
    const headers = {
      'content-type': `text/${type}; charset=utf-8`,
      'content-security-policy': POLICY,
      'cache-control': 'no-cache',
    };
    return new Response(await readFile(packagePath('dist/console', file)), { headers });
  },
});

export const CONSOLE_ROUTES: Route[] = [
  asset('/', 'index.html', 'html'),
  asset('/console/main.js', 'main.js', 'javascript'),
  asset('/console/style.css', 'style.css', 'css'),
  {
    method: 'POST',
    path: '/console/route',
    access: 'operator',
    body: routeRequest,
    async handle({ agent, body, caller }) {
      const result = await agent.route(body, caller);
      return {
        ...result,
        tokens: estimateTokens(JSON.stringify(result.tools)),
        catalogTokens: catalogTokens(partsOf(agent).router),
      };
    },
  },
];
