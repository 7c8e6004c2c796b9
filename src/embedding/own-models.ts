import versions from '../../model/versions.json' with { type: 'json' };
import { packagePath } from '../common/package.js';

/** The encoders that were tuned for routing. `model/README.md` describes them. */
export const ENGLISH_MODEL = 'skill-router:english';
export const MULTILINGUAL_MODEL = 'skill-router:multilingual';

/** It is in the package, whole. */
export const english = { folder: packagePath('model/english'), version: versions.english };

/** Its vocabulary, which is most of its size and was not tuned, is downloaded. Our layers are laid over it. */
export const multilingual = {
  base: 'ibm-granite/granite-embedding-107m-multilingual',
  layers: packagePath('model/multilingual/layers.safetensors'),
  version: versions.multilingual,
};
