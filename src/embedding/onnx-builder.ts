import proto from '../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js';

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
export const { FLOAT, INT8, INT64 } = TensorProto.DataType;

type Values = Float32Array | Int8Array | BigInt64Array;
type Signature = { name: string; elemType: number; shape: (string | number)[] };

/** Collects an ONNX graph. Each method returns the name of the value that it adds. */
export class OnnxBuilder {
  readonly #nodes: proto.onnx.INodeProto[] = [];
  readonly #constants: proto.onnx.ITensorProto[] = [];

  constant(values: Values, dims: number[] = [values.length]): string {
    const name = `constant_${this.#constants.length}`;
    const dataType = values instanceof Float32Array ? FLOAT : values instanceof Int8Array ? INT8 : INT64;
    this.#constants.push({
      name,
      dims,
      dataType,
      rawData: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    });
    return name;
  }

  /** `operator` may have a domain before it, as in `com.microsoft.Gelu`. */
  node(operator: string, input: string[], attributes: Record<string, number> = {}, output?: string): string {
    const name = output ?? `value_${this.#nodes.length}`;
    const path = operator.split('.');
    const attribute = Object.entries(attributes).map(([key, value]) =>
      Number.isInteger(value)
        ? { name: key, type: AttributeProto.AttributeType.INT, i: value }
        : { name: key, type: AttributeProto.AttributeType.FLOAT, f: value },
    );
    this.#nodes.push({ opType: path.pop(), domain: path.join('.'), input, output: [name], attribute });
    return name;
  }

  encode(inputs: Signature[], outputs: Signature[]): Uint8Array {
    const describe = ({ name, elemType, shape }: Signature) => {
      const dim = shape.map((size) => (typeof size === 'string' ? { dimParam: size } : { dimValue: size }));
      return { name, type: { tensorType: { elemType, shape: { dim } } } };
    };
    return ModelProto.encode({
      irVersion: 8,
      opsetImport: [
        { domain: '', version: 17 },
        { domain: 'com.microsoft', version: 1 },
      ],
      graph: {
        name: 'encoder',
        node: this.#nodes,
        initializer: this.#constants,
        input: inputs.map(describe),
        output: outputs.map(describe),
      },
    }).finish();
  }
}
