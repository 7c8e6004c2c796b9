/** Takes the place of the image library in the bundle: Transformers.js insists on one, and we embed only text. */
export default function sharp(): never {
  throw new Error('Images are not supported.');
}
