import { createRouter } from '../../dist/index.js';

/** Fetches the real models once, ahead of the tests, so that none of them times out on a slow connection. */
export default async function setup() {
  const router = await createRouter({ skills: [{ name: 'ping' }] });
  const answers = [await router.route({ query: 'ping' }), await router.route({ query: '你好' })];
  const degraded = answers.find((answer) => answer.degraded)?.degraded;
  await router.close();
  if (degraded) throw new Error(`The tests need the real models. ${degraded}`);
}
