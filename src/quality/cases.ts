import { type DataDocument, readDataFile } from '../common/data-file.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { toArray } from '../common/json.js';
import { Shape } from '../common/shape.js';
import { requestText } from '../routing/contract.js';

/** A request, and the skills that it needs. With none, no skill should fit. */
export interface Case {
  id: string;
  query: string;
  expected: string[];
  history?: object[];
}

const names = { type: ['array', 'string'], items: { type: 'string' } };
const caseShape = new Shape<
  Omit<Case, 'id' | 'expected'> & { id?: string | number; expected: string | string[] }
>('A case', {
  type: 'object',
  properties: {
    id: { type: ['string', 'number'] },
    query: requestText,
    expected: names,
    history: { type: 'array', items: { type: 'object' } },
  },
  required: ['query', 'expected'],
});

export async function readCases(file: string): Promise<Case[]> {
  const documents = await readDataFile(file).catch((error: unknown) => {
    throw new SkillRouterError('invalid_request', messageOf(error));
  });
  return documents.flatMap(casesIn);
}

function casesIn({ value, locate }: DataDocument): Case[] {
  return toArray(value).map((item, at) => {
    const { id, query, expected, history } = caseShape.check(item, 'invalid_request', () => locate([at]));
    return { id: String(id ?? query), query, expected: [...new Set(toArray(expected))], history };
  });
}
