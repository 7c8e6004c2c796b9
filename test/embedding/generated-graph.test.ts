import { readdirSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { hashOf } from '../../src/common/hash.js';
import { ENGLISH_MODEL, Model, MULTILINGUAL_MODEL } from '../../src/embedding/model.js';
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

it.each([
  ['english', ENGLISH_MODEL],
  ['multilingual', MULTILINGUAL_MODEL],
])('gives PyTorch’s vectors with our %s encoder', async (which, model) => {
  await expectReferenceVectors(model, `tuned-${which}`);
});

it('ships the weights that its indexes are filed under', () => {
  expect(JSON.parse(readFileSync('model/versions.json', 'utf8'))).toEqual({
    english: hashOf(readFileSync('model/english/model.onnx')),
    multilingual: hashOf(readFileSync('model/multilingual/layers.safetensors')),
  });
});

it('runs a team’s own checkpoint, and leaves its folder as it is', async () => {
  vi.stubEnv('SKILL_ROUTER_CACHE', folder());
  const before = readdirSync('test/fixtures/tiny-bert');
  await expectReferenceVectors('test/fixtures/tiny-bert', 'tiny-bert');
  expect(readdirSync('test/fixtures/tiny-bert')).toEqual(before);
});
