import { createRouter } from '../../dist/index.js';

/** Fetches the real model once, ahead of the tests, so that none of them times out on a slow connection. */
export default async function setup() {
  const router = await createRouter({ skills: [{ name: 'ping' }] });
  const { degraded } = await router.route({ query: 'ping' });
  await router.close();
  if (degraded) throw new Error(`The tests need the real model. ${degraded}`);
}
