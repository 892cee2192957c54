import { seededRandom } from '../support/random.ts';

// A one-layer Llama with random weights, in version 3 of the GGUF format.

export const CONTEXT_TOKENS = 512;
const WIDTH = 32;
const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };

/** Each is one token, so what the model says can be told from what a mock says. */
export const WORDS = [...'bdfgklmnprst'].flatMap((first) => [...'aeiou'].map((vowel) => `${first}${vowel}x`));

const BYTES = Array.from(
  { length: 256 },
  (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
);
const TOKENS = ['<unk>', '<s>', '</s>', ...BYTES, ...WORDS.map((word) => `▁${word}`)];
/** Unknown, control, byte and normal. */
const TOKEN_TYPES = [2, 3, 3, ...BYTES.map(() => 6), ...WORDS.map(() => 1)];

const bytesOf = (numbers) => Buffer.from(numbers.buffer);
const uint32 = (value) => bytesOf(Uint32Array.of(value));
const uint64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const float32 = (value) => bytesOf(Float32Array.of(value));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const ENCODERS = { uint32, int32: uint32, float32, string };

function field([name, type, value]) {
  const header = Array.isArray(value)
    ? [uint32(TYPES.array), uint32(TYPES[type]), uint64(value.length)]
    : [uint32(TYPES[type])];
  return Buffer.concat([string(name), ...header, ...[value].flat().map(ENCODERS[type])]);
}

const FIELDS = [
  ['general.architecture', 'string', 'llama'],
  ['llama.context_length', 'uint32', CONTEXT_TOKENS],
  ['llama.embedding_length', 'uint32', WIDTH],
  ['llama.feed_forward_length', 'uint32', WIDTH],
  ['llama.block_count', 'uint32', 1],
  ['llama.attention.head_count', 'uint32', 1],
  ['llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5],
  ['tokenizer.ggml.model', 'string', 'llama'],
  ['tokenizer.ggml.tokens', 'string', TOKENS],
  ['tokenizer.ggml.scores', 'float32', TOKENS.map(() => 0)],
  ['tokenizer.ggml.token_type', 'int32', TOKEN_TYPES],
];

function tensors() {
  const uniform = seededRandom(1);
  const random = () => uniform() - 0.5;
  const tensor = (name, shape, valueAt = random) => ({
    name: `${name}.weight`,
    shape,
    data: bytesOf(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => valueAt(at))),
  });
  const firstWord = (TOKENS.length - WORDS.length) * WIDTH;
  const square = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    tensor('token_embd', [WIDTH, TOKENS.length]),
    // Only words can score above 0, so the likeliest token is never a stray byte or the end.
    tensor('output', [WIDTH, TOKENS.length], (at) => (at < firstWord ? 0 : random())),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => tensor(name, [WIDTH], () => 1)),
    ...square.map((name) => tensor(`blk.0.${name}`, [WIDTH, WIDTH])),
  ];
}

export function tinyModel() {
  const all = tensors();
  let offset = 0;
  const infos = all.map(({ name, shape, data }) => {
    // The 0 is the type, float32. Every tensor's size is a multiple of the alignment.
    const info = Buffer.concat([
      string(name),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(0),
      uint64(offset),
    ]);
    offset += data.length;
    return info;
  });
  const counts = [uint64(all.length), uint64(FIELDS.length)];
  const header = Buffer.concat([Buffer.from('GGUF'), uint32(3), ...counts, ...FIELDS.map(field), ...infos]);
  const padding = Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT);
  return Buffer.concat([header, padding, ...all.map(({ data }) => data)]);
}
