import { multilingual } from './own-models.js';

/** The model that our English encoder was tuned from, as published. */
export const PUBLISHED_ENGLISH_MODEL = 'Xenova/all-MiniLM-L6-v2';
export const PUBLISHED_MULTILINGUAL_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

export interface HubModel {
  /** `owner/name`. */
  name: string;
  revision: string;
  /** Where it is kept, among the cached models. */
  folder: string;
  /** The SHA-256 of each file that is known in advance. */
  checksums: Record<string, string | undefined>;
}

const PINNED: Record<string, Pick<HubModel, 'revision' | 'checksums'> | undefined> = {
  [multilingual.base]: {
    revision: 'd6cffd338414d6a1c1f5decfad5fec62eebc90d5',
    checksums: {
      'config.json': 'aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf',
      'tokenizer.json': '7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78',
      'tokenizer_config.json': '740c9d63e16f34a7915b4c2be299db105d1fd2e6753f2a981769a353f8902280',
      'model.safetensors': 'ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283',
    },
  },
  [PUBLISHED_ENGLISH_MODEL]: {
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    checksums: {
      'config.json': '7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7',
      'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
  [PUBLISHED_MULTILINGUAL_MODEL]: {
    revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    checksums: {
      'config.json': '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e',
      'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
      'tokenizer_config.json': '5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b',
      '1_Pooling/config.json': '4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23',
      'onnx/model_quint8_avx2.onnx': '98a01d88b7de996cdea58c32ca71208c09968d143798814b2ea09d3439dc334f',
      'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
      // Made here from the checkpoint. This vouches for a graph that was cached with no record.
      'generated.onnx': '9feb362181f37f180873c8f092deb1464390924c58057026164ba0cebbf58be0',
    },
  },
};

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w./-]*))?$/;

/** Reads `owner/name` or `owner/name@revision`. */
export function hubModel(text: string): HubModel | undefined {
  const [, name, asked] = text.match(HUB_NAME) ?? [];
  if (!name) return undefined;
  const usual = PINNED[name] ?? { revision: 'main', checksums: {} };
  if (!asked || asked === usual.revision) return { name, folder: name, ...usual };
  return { name, revision: asked, folder: `${name}@${encodeURIComponent(asked)}`, checksums: {} };
}
