import { FLOAT, INT64, OnnxBuilder } from './onnx-builder.js';
import type { Weights } from './safetensors.js';

export interface BertConfig {
  model_type: string;
  hidden_act: string;
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps?: number;
  pad_token_id?: number;
  position_embedding_type?: string;
}

/** AVX2 multiplies int8 in pairs whose sum saturates at 16 bits, which distorts vectors at the full ±127. */
const MULTIPLIED_RANGE = 63;
const LOOKED_UP_RANGE = 127;

/** A channel that a layer norm scales this many times more than most would take up an int8 input's whole range. */
const OUTLIER = 3;

/** What to divide each channel by, to bring the outliers among these gains in line. Nothing, if there are none. */
function dampingFor(gains: Float32Array): Float32Array | undefined {
  const sizes = gains.map(Math.abs);
  const median = sizes.toSorted()[sizes.length >> 1];
  const damping = sizes.map((size) => (size > OUTLIER * median ? size / median : 1));
  return median > 0 && damping.some((factor) => factor > 1) ? damping : undefined;
}

/** Rounds a matrix to int8, with a scale for each row. */
function quantise({ shape: [rows, columns], values }: Weights, range: number, layout: 'rows' | 'transposed') {
  const integers = new Int8Array(values.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    let largest = 0;
    for (let i = row * columns; i < (row + 1) * columns; i++)
      largest = Math.max(largest, Math.abs(values[i]));
    scales[row] = largest / range || 1;
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      integers[layout === 'rows' ? at : column * rows + row] = Math.round(values[at] / scales[row]);
    }
  }
  return { integers, scales, rows, columns };
}

/** An int8 ONNX model of a BERT encoder, for one unpadded text at a time. */
export function bertGraph(config: BertConfig, weights: (name: string) => Weights): Uint8Array {
  const { model_type, hidden_act, position_embedding_type = 'absolute', layer_norm_eps = 1e-12 } = config;
  // XLM-RoBERTa is a BERT whose positions begin after its padding token's id.
  const firstPosition = { bert: 0, 'xlm-roberta': (config.pad_token_id ?? 1) + 1 }[model_type];
  if (firstPosition === undefined || hidden_act !== 'gelu' || position_embedding_type !== 'absolute') {
    throw new Error(
      `only a standard BERT or XLM-RoBERTa runs from safetensors, and this is "${model_type}". Export it to ONNX`,
    );
  }
  const graph = new OnnxBuilder();
  const floats = (name: string) => {
    const { values, shape } = weights(name);
    return graph.constant(values, shape);
  };

  /** The input is divided by `damping`, and the weights make up for it. */
  function dense(given: string, name: string, damping?: Float32Array): string {
    const input = damping ? graph.node('Div', [given, graph.constant(damping)]) : given;
    const matrix = weights(`${name}.weight`);
    const values = damping
      ? matrix.values.map((value, at) => value * damping[at % damping.length])
      : matrix.values;
    const { integers, scales, rows, columns } = quantise(
      { ...matrix, values },
      MULTIPLIED_RANGE,
      'transposed',
    );
    const operands = [
      graph.constant(integers, [columns, rows]),
      graph.constant(scales),
      '',
      floats(`${name}.bias`),
    ];
    return graph.node('com.microsoft.DynamicQuantizeMatMul', [input, ...operands]);
  }

  function addAndNormalise(input: string, skip: string, name: string): string {
    const operands = [floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)];
    return graph.node('LayerNormalization', [graph.node('Add', [input, skip]), ...operands], {
      epsilon: layer_norm_eps,
    });
  }

  function embed(skipped: number): string {
    const table = quantise(weights('embeddings.word_embeddings.weight'), LOOKED_UP_RANGE, 'rows');
    const lookUp = (constant: string) => graph.node('Gather', [constant, 'input_ids']);
    const words = graph.node('Mul', [
      graph.node('Cast', [lookUp(graph.constant(table.integers, [table.rows, table.columns]))], {
        to: FLOAT,
      }),
      lookUp(graph.constant(table.scales, [table.rows, 1])),
    ]);
    const types = graph.node('Gather', [floats('embeddings.token_type_embeddings.weight'), 'token_type_ids']);
    const { values, shape } = weights('embeddings.position_embeddings.weight');
    const positions = graph.node('Slice', [
      graph.constant(values.subarray(skipped * shape[1]), [shape[0] - skipped, shape[1]]),
      graph.constant(new BigInt64Array(1)),
      graph.node('Shape', ['input_ids'], { start: 1 }),
    ]);
    return addAndNormalise(graph.node('Add', [words, types]), positions, 'embeddings');
  }

  function layer(input: string, name: string): string {
    const projections = ['query', 'key', 'value'].map((part) =>
      dense(input, `${name}.attention.self.${part}`),
    );
    const heads = graph.node('com.microsoft.MultiHeadAttention', projections, {
      num_heads: config.num_attention_heads,
    });
    const attended = addAndNormalise(
      dense(heads, `${name}.attention.output.dense`),
      input,
      `${name}.attention.output`,
    );
    const damping = dampingFor(weights(`${name}.attention.output.LayerNorm.weight`).values);
    const widened = graph.node('com.microsoft.Gelu', [
      dense(attended, `${name}.intermediate.dense`, damping),
    ]);
    return addAndNormalise(dense(widened, `${name}.output.dense`), attended, `${name}.output`);
  }

  let hidden = embed(firstPosition);
  for (let depth = 0; depth < config.num_hidden_layers; depth++)
    hidden = layer(hidden, `encoder.layer.${depth}`);
  const output = graph.node('Identity', [hidden], {}, 'last_hidden_state');
  return graph.encode(
    ['input_ids', 'token_type_ids'].map((name) => ({ name, elemType: INT64, shape: [1, 'tokens'] })),
    [{ name: output, elemType: FLOAT, shape: [1, 'tokens', config.hidden_size] }],
  );
}
