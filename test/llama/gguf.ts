/** The ids of GGUF's value types. */
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const VERSION = 3;
const FLOAT32_TENSOR = 0;
const ALIGNMENT = 32;

export interface Value {
  type: number;
  bytes: Buffer;
}

export interface Tensor {
  shape: number[];
  /** Every weight, or the weight at each index. */
  weights: number | ((index: number) => number);
}

const bytesOf = (array) => Buffer.from(array.buffer);
const length = (count) => bytesOf(BigUint64Array.of(BigInt(count)));
const aligned = (bytes) => Buffer.concat([bytes], ALIGNMENT * Math.ceil(bytes.length / ALIGNMENT));

export const uint32 = (value) => ({ type: TYPE.uint32, bytes: bytesOf(Uint32Array.of(value)) });
export const int32 = (value) => ({ type: TYPE.int32, bytes: bytesOf(Int32Array.of(value)) });
export const float32 = (value) => ({ type: TYPE.float32, bytes: bytesOf(Float32Array.of(value)) });
export const bool = (value) => ({ type: TYPE.bool, bytes: Buffer.of(Number(value)) });

export function string(text: string): Value {
  return { type: TYPE.string, bytes: Buffer.concat([length(Buffer.byteLength(text)), Buffer.from(text)]) };
}

export function array(items: Value[]): Value {
  const head = [uint32(items[0].type).bytes, length(items.length)];
  return { type: TYPE.array, bytes: Buffer.concat([...head, ...items.map(({ bytes }) => bytes)]) };
}

/** A GGUF file: a header, the metadata, an index of the tensors, and then their weights. */
export function encodeGguf(metadata: Record<string, Value>, tensors: Record<string, Tensor>): Buffer {
  const counts = [tensors, metadata].map((table) => length(Object.keys(table).length));
  const head = [Buffer.from('GGUF'), uint32(VERSION).bytes, ...counts];
  for (const [key, { type, bytes }] of Object.entries(metadata))
    head.push(string(key).bytes, uint32(type).bytes, bytes);

  let body = Buffer.alloc(0);
  for (const [name, { shape, weights }] of Object.entries(tensors)) {
    head.push(string(name).bytes, uint32(shape.length).bytes, ...shape.map(length));
    head.push(uint32(FLOAT32_TENSOR).bytes, length(body.length));
    const values = new Float32Array(shape.reduce((product, side) => product * side));
    const filled = typeof weights === 'number' ? values.fill(weights) : values.map((_, index) => weights(index));
    body = aligned(Buffer.concat([body, bytesOf(filled)]));
  }
  return Buffer.concat([aligned(Buffer.concat(head)), body]);
}
