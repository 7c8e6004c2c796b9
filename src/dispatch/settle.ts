import type { Caller } from '../common/caller.js';
import { SkillRouterError } from '../common/errors.js';
import { withoutBigInts } from '../common/exact-json.js';
import { objectSchema, Shape } from '../common/shape.js';
import type { WriteStore } from '../store/writes.js';
import type { Outcome } from './call-result.js';
import { identifier, type Settlement } from './contract.js';

export const settlementRequest = new Shape<Settlement>(
  'The request',
  objectSchema(
    { requestId: identifier, step: { ...identifier, minLength: 0 }, happened: { type: 'boolean' }, data: {} },
    ['requestId', 'happened'],
  ),
);

export async function settle(
  writes: WriteStore<Outcome>,
  given: Settlement,
  caller: Caller,
): Promise<Settlement> {
  const { requestId, step = '', happened, data = null } = settlementRequest.check(given);
  const outcome: Outcome = {
    status: 'ok',
    summary: 'A person confirmed that this was done.',
    debug: { data: withoutBigInts(data) },
  };
  const state = await writes.settle({ caller: caller.name, requestId, step }, happened ? outcome : undefined);
  if (state === 'settled') return given;
  throw new SkillRouterError(
    'not_found',
    `Request "${requestId}" has no write in doubt at the step "${step}".` +
      (state === 'running' ? ' That write is still running: send the request again to wait for it.' : ''),
  );
}
