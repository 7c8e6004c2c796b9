import { Detector } from './language/detector.js';
import weights from './language/weights.json' with { type: 'json' };

let detector: Detector | undefined;

/** In doubt it is English, since any other language costs a download. */
export function isEnglish(text: string): boolean {
  detector ??= new Detector(weights);
  return detector.isEnglish(text);
}
