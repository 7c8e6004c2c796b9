import { extname } from 'node:path';
import type { Catalog } from '../catalog/catalog.js';
import { type DataDocument, readDataFile, readTextFile } from '../common/data-file.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { toArray } from '../common/json.js';
import { requireNow } from '../common/package.js';
import { Shape } from '../common/shape.js';
import { didYouMean } from '../common/text.js';
import { requestText } from '../routing/contract.js';

/** A request, and the skills that it needs. With none, no skill should fit. */
export interface Case {
  id: string;
  query: string;
  expected: string[];
  history?: object[];
}

const caseShape = new Shape<
  Omit<Case, 'id' | 'expected'> & { id?: string | number; expected: string | string[] }
>('A case', {
  type: 'object',
  properties: {
    id: { type: ['string', 'number'] },
    query: requestText,
    expected: { type: ['array', 'string'], items: { type: 'string' } },
    history: { type: 'array', items: { type: 'object' } },
  },
  required: ['query', 'expected'],
});

const COLUMNS = {
  query: /^(query|request|question|请求|问题)$/i,
  expected: /^(expected([ _](skill|tool)s?)?|skills?|tools?|期望|技能)$/i,
  id: /^id$/i,
};
const DELIMITERS = [',', ';', '\t', '|'];

/** With a `catalog`, each expected skill must be in it, in any letter case. */
export async function readCases(file: string, catalog?: Catalog): Promise<Case[]> {
  const isTable = ['.csv', '.tsv'].includes(extname(file).toLowerCase());
  const documents = await (isTable ? readTable(file) : readDataFile(file)).catch((error: unknown) => {
    throw new SkillRouterError('invalid_request', messageOf(error));
  });
  const cases = documents.flatMap(({ value, locate }) =>
    toArray(value).map((item, at) => {
      const place = () => locate(Array.isArray(value) ? [at] : []);
      const { id, query, expected, history } = caseShape.check(item, 'invalid_request', place);
      const names = toArray(expected)
        .filter(Boolean)
        .map((name) => (catalog ? nameIn(catalog, name, place) : name));
      return { id: String(id ?? query), query, expected: [...new Set(names)], history };
    }),
  );
  if (cases.length === 0) throw new SkillRouterError('invalid_request', `${file} holds no cases.`);
  return cases;
}

function nameIn(catalog: Catalog, name: string, place: () => string): string {
  const found =
    catalog.find(name) ??
    catalog.skills.find((skill) => skill.name.toLowerCase() === name.trim().toLowerCase());
  if (found) return found.name;
  const advice = didYouMean(
    name,
    catalog.skills.map((skill) => skill.name),
  );
  throw new SkillRouterError('invalid_request', `${place()}: no skill is named "${name}".${advice}`);
}

/** A spreadsheet's export. Its header, which a title may precede, shows the separator. */
async function readTable(file: string): Promise<DataDocument[]> {
  const lines = (await readTextFile(file)).split(/\r\n?|\n/);
  const { parse } = requireNow('csv-parse/sync') as typeof import('csv-parse/sync');
  for (const [start, line] of lines.slice(0, 50).entries()) {
    for (const delimiter of DELIMITERS) {
      const titles = line.split(delimiter).map((title) => title.replace(/^[\s"]+|[\s"]+$/g, ''));
      const [query, expected, id] = Object.values(COLUMNS).map((pattern) =>
        titles.findIndex((title) => pattern.test(title)),
      );
      if (query < 0 || expected < 0) continue;

      const options = {
        delimiter,
        from_line: start + 2,
        info: true,
        trim: true,
        relax_quotes: true,
        relax_column_count: true,
        skip_records_with_empty_values: true,
      };
      let rows: { record: string[]; info: { lines: number } }[];
      try {
        rows = parse(lines.join('\n'), options) as unknown as typeof rows;
      } catch (error) {
        throw new Error(`${file}: ${messageOf(error)}`);
      }
      return rows.map(({ record, info }) => {
        const place = `${file}:${info.lines}`;
        if (record.slice(titles.length).some(Boolean))
          throw new Error(
            `${place}: this row has more cells than the header. Quote text that holds "${delimiter}".`,
          );
        const names = (record[expected] ?? '').split(/[,;|，、；\n]/).map((name) => name.trim());
        return {
          value: { id: record[id] || undefined, query: record[query], expected: names },
          locate: () => place,
        };
      });
    }
  }
  throw new Error(`${file}: no header row with the columns "query" and "expected" was found.`);
}
