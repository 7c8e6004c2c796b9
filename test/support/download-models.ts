import { createRouter } from '../../dist/index.js';

/** Fetches the real models once, ahead of the tests, so that none of them times out on a slow connection. */
export default async function setup() {
  // The second is a hub model for the tests of downloads to serve.
  for (const [model, query] of [
    [undefined, '你好'],
    ['Xenova/all-MiniLM-L6-v2', 'ping'],
  ]) {
    const router = await createRouter({ skills: [{ name: 'ping' }], model });
    const { degraded } = await router.route({ query });
    await router.close();
    if (degraded) throw new Error(`The tests need the real models. ${degraded}`);
  }
}
