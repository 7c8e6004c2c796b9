import { readdirSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Model, MULTILINGUAL_MODEL } from '../../src/embedding/model.js';
import { dot } from '../../src/embedding/vector-math.js';
import { folder } from '../support/files.js';

async function expectReferenceVectors(source, fixture) {
  const { vectors } = JSON.parse(readFileSync(`test/fixtures/${fixture}-vectors.json`, 'utf8'));
  const model = new Model(source);
  onTestFinished(() => model.close());
  const ours = await (await model.open()).embedTexts(Object.keys(vectors));
  for (const [at, reference] of Object.values(vectors).entries())
    expect(dot(ours[at], reference)).toBeGreaterThan(0.98);
}

it('matches the reference implementation on the multilingual model', async () => {
  await expectReferenceVectors(MULTILINGUAL_MODEL, 'multilingual');
});

it('runs a team’s own checkpoint, and leaves its folder as it is', async () => {
  vi.stubEnv('SKILL_ROUTER_CACHE', folder());
  const before = readdirSync('test/fixtures/tiny-bert');
  await expectReferenceVectors('test/fixtures/tiny-bert', 'tiny-bert');
  expect(readdirSync('test/fixtures/tiny-bert')).toEqual(before);
});
