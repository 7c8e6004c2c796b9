// The yardstick: Transformers.js on one thread, and nothing else. It is plain JavaScript so that it starts as fast as it can.
import { AutoModel, AutoTokenizer, env, mean_pooling } from '@huggingface/transformers';

env.allowRemoteModels = false;

export async function bareEncoder(folder) {
  const [tokenizer, model] = await Promise.all([
    AutoTokenizer.from_pretrained(folder),
    AutoModel.from_pretrained(folder, {
      dtype: 'q8',
      session_options: { intraOpNumThreads: 1, interOpNumThreads: 1 },
    }),
  ]);
  return async (text) => {
    const inputs = tokenizer(text, { truncation: true, max_length: 256 });
    return mean_pooling((await model(inputs)).last_hidden_state, inputs.attention_mask).normalize().data;
  };
}

if (process.argv[1].endsWith('bare.mjs')) await (await bareEncoder(process.argv[2]))('will it rain in Oslo?');
