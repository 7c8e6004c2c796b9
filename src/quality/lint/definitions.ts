import { branchesOf, parameterSchema, propertiesOf } from '../../catalog/normalise-schema.js';
import type { Skill } from '../../catalog/skill.js';
import { toolName } from '../../catalog/tool-name.js';
import { isObject, type JsonObject, toArray } from '../../common/json.js';
import { termsOf } from '../../search/terms.js';

export interface Fault {
  rule: string;
  message: string;
  mend: string;
}

/** In Chinese characters, which say as much as this many letters. */
const LENGTH = { shortest: 40, longest: 160, lettersPerCharacter: 2.5 };

const PARTS: [rule: string, pattern: RegExp, lack: string, example: string][] = [
  [
    'triggers',
    /\buse[ds]? (it |this |this \w+ )?(for|when|to|if)\b|\b(when|whenever|useful|ideal)\b|适用|用于|用来|当.+时|时(使用|调用)/i,
    'when to use it',
    'Use for …',
  ],
  [
    'exclusions',
    /\b(not|never|cannot|only|instead|except)\b|n['’]t\b|不(适|用|要|能|支持|可|负责|处理|包)|勿|仅|只/i,
    'when not to use it',
    'Not for …',
  ],
  [
    'result',
    /\b(returns?|outputs?|gives|yields|produces)\b|返回|输出|得到|给出/i,
    'what it returns',
    'Returns …',
  ],
];

export const firstSentence = (text: string) => text.trim().split(/(?<=[.!?])\s|[。！？\n]/)[0];

export function descriptionFaults({ name, description = '' }: Skill): Fault[] {
  const characters = description.match(/\p{sc=Han}/gu)?.length ?? 0;
  const length = characters + (description.trim().length - characters) / LENGTH.lettersPerCharacter;
  const advice = 'Aim at 50 to 150 Chinese characters, or 120 to 380 letters.';
  const named = new Set(termsOf(name));
  const faults = [
    length < LENGTH.shortest && {
      rule: 'description-short',
      message: 'The description is too short.',
      mend: advice,
    },
    length > LENGTH.longest && {
      rule: 'description-long',
      message: 'The description is too long, and every request pays for it.',
      mend: `${advice} Move the rest to "background".`,
    },
    termsOf(firstSentence(description)).every((term) => named.has(term)) &&
      !/\bnot for\b/i.test(description) && {
        rule: 'description-scope',
        message: 'The description opens with no more than the name says.',
        mend: 'Open with what it does, and to what.',
      },
    ...PARTS.map(
      ([rule, pattern, lack, example]) =>
        !pattern.test(description) && {
          rule: `description-${rule}`,
          message: `The description does not say ${lack}.`,
          mend: `Add "${example}"`,
        },
    ),
  ];
  return faults.filter((fault) => fault !== false);
}

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

function refusalsIn(schema: JsonObject, place: string): string[] {
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
  const children = [...fields, ['items', schema.items] as const].flatMap(([name, child]) =>
    isObject(child) ? refusalsIn(child, `"${name}"`) : [],
  );
  return [
    ...toArray(schema.type)
      .filter((type) => !TYPES.includes(String(type)))
      .map((type) => `${place} has the type ${JSON.stringify(type)}`),
    ...(schema.type === 'array' && !schema.items ? [`${place} is an array without "items"`] : []),
    ...children,
  ];
}

export function schemaFaults(skill: Skill): Fault[] {
  const schema = parameterSchema(skill);
  const undescribed = (owner: JsonObject, prefix = ''): string[] =>
    Object.entries(propertiesOf(owner)).flatMap(([name, field]) => [
      ...(field.description || field.$ref ? [] : [prefix + name]),
      ...undescribed(isObject(field.items) ? field.items : field, `${prefix}${name}.`),
    ]);
  const bare = undescribed(schema);
  const refusals = [
    ...(toolName(skill.name) === skill.name ? [] : ['the name has odd characters, or over 64']),
    ...(branchesOf(schema).length > 0 ? ['the root has oneOf, anyOf or allOf'] : []),
    ...refusalsIn(skill.parameters ?? {}, 'the root'),
  ];
  const faults = [
    bare.length > 0 && {
      rule: 'field-undescribed',
      message: `These fields have no description: ${bare.join(', ')}.`,
      mend: 'Say what each takes, with an example.',
    },
    skill.parameters !== undefined &&
      schema.additionalProperties !== false && {
        rule: 'schema-open',
        message: 'The schema is open, so a model may invent fields.',
        mend: 'Add "additionalProperties": false.',
      },
    refusals.length > 0 && {
      rule: 'schema-refused',
      message: `A provider would refuse this as written: ${refusals.slice(0, 3).join('; ')}.`,
      mend: 'The router sends a mended copy. Mend the source too, if it is yours.',
    },
  ];
  return faults.filter((fault) => fault !== false);
}
