import { readFileSync } from 'node:fs';

export interface Weights {
  shape: number[];
  values: Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (
    (bits >> 15 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15))
  );
}

const DECODERS: Record<string, ((bytes: ArrayBuffer) => Float32Array) | undefined> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Uint16Array(bytes)).map(fromHalf),
  BF16: (bytes) => new Float32Array(new Uint32Array(new Uint16Array(bytes)).map((bits) => bits << 16).buffer),
};

/** Opens BERT checkpoints, each laid over the one before, and returns a function that reads a tensor by name. */
export function readCheckpoints(paths: string[]): (name: string) => Weights {
  const readers = paths.map(readCheckpoint).reverse();
  return (name) => {
    for (const read of readers) {
      const weights = read(name);
      if (weights) return weights;
    }
    throw new Error(`${paths[0]} has no tensor "${name}"`);
  };
}

function readCheckpoint(path: string): (name: string) => Weights | undefined {
  const file = readFileSync(path);
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString('utf8', 8, start)) as Header;

  return (name) => {
    // A checkpoint saved with a task's head has the prefix, and an old one the Greek letters.
    const oldName = name
      .replace('LayerNorm.weight', 'LayerNorm.gamma')
      .replace('LayerNorm.bias', 'LayerNorm.beta');
    const entry = header[name] ?? header[`bert.${name}`] ?? header[`bert.${oldName}`];
    if (!entry) return undefined;
    const decode = DECODERS[entry.dtype];
    if (!decode) throw new Error(`${path} holds ${entry.dtype} weights. Save it as F32, F16 or BF16`);
    const [from, to] = entry.data_offsets.map((offset) => start + offset);
    if (to > file.length) throw new Error(`${path} is cut short`);
    return { shape: entry.shape, values: decode(new Uint8Array(file.subarray(from, to)).buffer) };
  };
}
