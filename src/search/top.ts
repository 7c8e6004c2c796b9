/** The positions of the `count` highest scores above `floor`, best first. Ties go to the earlier position. */
export function topPositions(scores: Float32Array, count: number, floor = 0): number[] {
  const best: number[] = [];
  let threshold = floor;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position];
    if (!(score > threshold)) continue;
    let slot = Math.min(best.length, count - 1);
    for (; slot > 0 && scores[best[slot - 1]] < score; slot--) best[slot] = best[slot - 1];
    best[slot] = position;
    if (best.length === count) threshold = scores[best[count - 1]];
  }
  return best;
}
