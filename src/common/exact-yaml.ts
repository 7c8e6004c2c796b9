import type { Document } from 'yaml';
import { isLongInteger } from './exact-json.js';
import { requireNow } from './package.js';

/** A schema's bound must stay a number, and rounding does it no harm. */
const BOUND = /^(exclusive)?(min|max)imum$/i;

/** A document's value, with long integers as strings of their digits, as in JSON from outside. */
export function exactValueOf(document: Document): unknown {
  const { visit, isPair } = requireNow('yaml') as typeof import('yaml');
  visit(document, {
    Scalar(_, node, ancestors) {
      const parent = ancestors.at(-1);
      const isBound = isPair(parent) && BOUND.test(String(parent.key));
      if (typeof node.value === 'number' && isLongInteger(node.source ?? '') && !isBound)
        node.value = node.source;
    },
  });
  return document.toJS();
}
