/** A model that gives everything one vector, and counts the skills' texts and the requests that it has embedded. */
export function countingModel() {
  const vector = Float32Array.of(1, 0);
  const embedded = { texts: 0, requests: 0 };
  const model = {
    id: 'counting',
    batchSize: 100,
    async embedRequest(parts) {
      embedded.requests++;
      return { whole: vector, parts: parts.map(() => vector) };
    },
    async embedTexts(texts) {
      embedded.texts += texts.length;
      return texts.map(() => vector);
    },
  };
  return { model, embedded };
}
