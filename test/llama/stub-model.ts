import { array, bool, encodeGguf, float32, int32, string, type Tensor, uint32 } from './gguf.js';

const WIDTH = 32;
const PATCH = 16;
const MERGE = 2;
const IMAGE_SIDE = 768;
const END = '<|im_end|>';

/** llama.cpp's ids for the kinds of token. */
const KIND = { normal: 1, unknown: 2, control: 3, byte: 6 };

/** With no word in it, every byte of a text is a token. */
const VOCABULARY = [
  { text: '<unk>', kind: KIND.unknown },
  ...['<s>', END, '<|im_start|>', '<|vision_start|>', '<|vision_end|>'].map((text) => ({ text, kind: KIND.control })),
  ...Array.from({ length: 256 }, (_, byte) => ({
    text: `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
    kind: KIND.byte,
  })),
  { text: '▁', kind: KIND.normal },
];

const TEMPLATE = `{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}${END}\n{% endfor %}<|im_start|>assistant\n`;

const idOf = (token) => VOCABULARY.findIndex(({ text }) => text === token);
const zeros = (...shape): Tensor => ({ shape, weights: 0 });
const ones = (...shape): Tensor => ({ shape, weights: 1 });

function prefixed(prefix, table) {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [`${prefix}.${name}`, value]));
}

const linear = (name, from, to) => prefixed(name, { weight: zeros(from, to), bias: ones(to) });
const norm = (name) => prefixed(name, { weight: ones(WIDTH), bias: zeros(WIDTH) });

const ONE_BLOCK = {
  block_count: uint32(1),
  embedding_length: uint32(WIDTH),
  feed_forward_length: uint32(WIDTH),
  'attention.head_count': uint32(1),
};

/** A language model of one block that does nothing, and whose likeliest next token is always the end of its turn. */
export function languageModel() {
  const metadata = {
    'general.architecture': string('qwen2vl'),
    ...prefixed('qwen2vl', {
      ...ONE_BLOCK,
      context_length: uint32(65_536),
      'attention.head_count_kv': uint32(1),
      'attention.layer_norm_rms_epsilon': float32(1e-6),
      'rope.dimension_sections': array([4, 6, 6, 0].map(int32)),
    }),
    'tokenizer.chat_template': string(TEMPLATE),
    ...prefixed('tokenizer.ggml', {
      model: string('llama'),
      tokens: array(VOCABULARY.map(({ text }) => string(text))),
      token_type: array(VOCABULARY.map(({ kind }) => int32(kind))),
      scores: array(VOCABULARY.map(() => float32(0))),
      bos_token_id: uint32(idOf('<s>')),
      eos_token_id: uint32(idOf(END)),
    }),
  };
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return encodeGguf(metadata, {
    'token_embd.weight': ones(WIDTH, VOCABULARY.length),
    ...prefixed('blk.0', {
      'attn_norm.weight': ones(WIDTH),
      'ffn_norm.weight': ones(WIDTH),
      ...Object.fromEntries(matrices.map((name) => [`${name}.weight`, zeros(WIDTH, WIDTH)])),
      ...Object.fromEntries(matrices.slice(0, 3).map((name) => [`${name}.bias`, zeros(WIDTH)])),
    }),
    'output_norm.weight': ones(WIDTH),
    'output.weight': {
      shape: [WIDTH, VOCABULARY.length],
      weights: (index) => Number(Math.floor(index / WIDTH) === idOf(END)),
    },
  });
}

/** A vision encoder in the shape of Qwen3-VL's, so that llama.cpp prepares and counts images as it does for that model. */
export function visionEncoder() {
  const grey = array([0.5, 0.5, 0.5].map(float32));
  const merged = WIDTH * MERGE ** 2;
  const metadata = {
    'general.architecture': string('clip'),
    ...prefixed('clip', {
      has_vision_encoder: bool(true),
      use_gelu: bool(true),
      projector_type: string('qwen3vl_merger'),
    }),
    ...prefixed('clip.vision', {
      ...ONE_BLOCK,
      'attention.layer_norm_epsilon': float32(1e-6),
      projection_dim: uint32(WIDTH),
      image_size: uint32(IMAGE_SIDE),
      patch_size: uint32(PATCH),
      spatial_merge_size: uint32(MERGE),
      image_mean: grey,
      image_std: grey,
    }),
  };
  const patches = zeros(PATCH, PATCH, 3, WIDTH);
  return encodeGguf(metadata, {
    ...prefixed('v.patch_embd', { weight: patches, 'weight.1': patches, bias: zeros(WIDTH) }),
    'v.position_embd.weight': zeros(WIDTH, (IMAGE_SIDE / PATCH) ** 2),
    ...prefixed('v.blk.0', {
      ...norm('ln1'),
      ...linear('attn_qkv', WIDTH, 3 * WIDTH),
      ...linear('attn_out', WIDTH, WIDTH),
      ...norm('ln2'),
      ...linear('ffn_up', WIDTH, WIDTH),
      ...linear('ffn_down', WIDTH, WIDTH),
    }),
    ...norm('v.post_ln'),
    ...linear('mm.0', merged, merged),
    ...linear('mm.2', merged, WIDTH),
  });
}
