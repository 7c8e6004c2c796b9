export function dot(a: Float32Array, b: Float32Array): number {
  // Four sums keep the processor's pipeline full, which halves the time of a scan.
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (const last = a.length - 3; i < last; i += 4) {
    s0 += a[i] * b[i];
    s1 += a[i + 1] * b[i + 1];
    s2 += a[i + 2] * b[i + 2];
    s3 += a[i + 3] * b[i + 3];
  }
  for (; i < a.length; i++) s0 += a[i] * b[i];
  return s0 + s1 + s2 + s3;
}

/** For each of `rows`, its dot product with each of `columns`. Three by three, each value read serves three products. */
export function products(rows: readonly Float32Array[], columns: readonly Float32Array[]): number[][] {
  const result = rows.map(() => columns.map(() => Number.NaN));
  const [lastRow, lastColumn] = [rows.length - 1, columns.length - 1];
  for (let c = 0; c <= lastColumn; c += 3) {
    const [c1, c2] = [Math.min(c + 1, lastColumn), Math.min(c + 2, lastColumn)];
    for (let r = 0; r <= lastRow; r += 3) {
      const [r1, r2] = [Math.min(r + 1, lastRow), Math.min(r + 2, lastRow)];
      multiplyBlock(rows[r], rows[r1], rows[r2], columns[c], columns[c1], columns[c2]);
      for (let at = 0; at < 9; at++)
        result[at < 3 ? r : at < 6 ? r1 : r2][at % 3 === 0 ? c : at % 3 === 1 ? c1 : c2] = block[at];
    }
  }
  return result;
}

const block = new Float64Array(9);

// biome-ignore format: the sums are laid out as the block is.
function multiplyBlock(a: Float32Array, b: Float32Array, c: Float32Array, x: Float32Array, y: Float32Array, z: Float32Array): void {
  let ax = 0, ay = 0, az = 0, bx = 0, by = 0, bz = 0, cx = 0, cy = 0, cz = 0;
  for (let i = 0; i < a.length; i++) {
    const ai = a[i], bi = b[i], ci = c[i], xi = x[i], yi = y[i], zi = z[i];
    ax += ai * xi; ay += ai * yi; az += ai * zi;
    bx += bi * xi; by += bi * yi; bz += bi * zi;
    cx += ci * xi; cy += ci * yi; cz += ci * zi;
  }
  block[0] = ax; block[1] = ay; block[2] = az;
  block[3] = bx; block[4] = by; block[5] = bz;
  block[6] = cx; block[7] = cy; block[8] = cz;
}

/** The unit vector in the direction of the sum. `sum`, if given, must hold zeros. */
export function meanDirection(
  vectors: readonly Float32Array[],
  sum: Float32Array = new Float32Array(vectors[0].length),
): Float32Array {
  for (const vector of vectors) for (let i = 0; i < sum.length; i++) sum[i] += vector[i];
  const scale = 1 / (Math.sqrt(dot(sum, sum)) || 1);
  for (let i = 0; i < sum.length; i++) sum[i] *= scale;
  return sum;
}

/** Views of the consecutive vectors in `values`. */
export function splitRows(values: Float32Array, dimensions: number): Float32Array[] {
  const rows: Float32Array[] = [];
  for (let start = 0; dimensions > 0 && start < values.length; start += dimensions)
    rows.push(values.subarray(start, start + dimensions));
  return rows;
}
