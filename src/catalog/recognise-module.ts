import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Jiti } from 'jiti';
import { readText } from '../common/files.js';
import { toArray } from '../common/json.js';
import { isDefinitionField, isSchemaField } from './recognise-data.js';
import {
  type Binding,
  type Declarations,
  declarationsIn,
  dottedName,
  type Node,
  nameOf,
  parseModule,
} from './syntax.js';

/** What a module's default export is, as far as its text shows. */
export type ModuleKind = 'skill' | 'unsure' | 'other';

type Scope = Declarations & { file: string };

/** Imports and names are followed this far, which also ends a cycle. */
const MAX_STEPS = 400;
const WRAPPERS =
  /^(TS(As|Satisfies|NonNull)Expression|TSTypeAssertion|(Parenthesized|Await)Expression|SpreadElement)$/;
const PLAINLY_OTHER = /Literal$|Function|^Class/;
const EXPORTS_A_VALUE =
  /\bexport\s+default\b|\bdefault\s*[,}]|\bexports\b|\bexport\s*[=*]|\bexport\b[^;(]*\bname\b/;
const OPENS_AS_A_SKILL =
  /\bdefineSkill\b|(\bexport\s+default|\bexports\s*=)[\s[]*\{(\s*name\b|.*\brun\s*[(:])/s;

/** False only if the text cannot export a skill. It takes no parse. */
export const mayExportSkill = (text: string) => EXPORTS_A_VALUE.test(text);

const strongest = (kinds: ModuleKind[]): ModuleKind =>
  kinds.includes('skill') ? 'skill' : kinds.includes('unsure') ? 'unsure' : 'other';

function kindOfFields(fields: string[]): ModuleKind {
  const has = (field: string) => fields.includes(field);
  const isPlain = fields.every(isDefinitionField);
  if (has('run') && (has('name') || (isPlain && fields.length > 1))) return 'skill';
  if (has('name') && fields.some(isSchemaField) && isPlain) return 'skill';
  if (isPlain && (has('function') || (has('name') && has('description')))) return 'skill';
  const isToolLike = isPlain || has('description') || fields.some(isSchemaField);
  return (has('run') || has('name')) && isToolLike ? 'unsure' : 'other';
}

/** Tells a skill module from any other script without running it, by following what it exports. */
export class ModuleRecogniser {
  readonly #scopes = new Map<string, Promise<Scope | undefined>>();
  #steps = 0;

  /** `jiti` must have no cache of compiled files, since a hit would skip the parse. */
  constructor(private readonly jiti: Jiti) {}

  async kindOf(file: string, text: string): Promise<ModuleKind> {
    const mentionsSkills = /\bdefineSkill\b/.test(text);
    if (!mentionsSkills && !mayExportSkill(text)) return 'other';
    const scope = await this.#scopeOf(file);
    // Loading it shows the syntax error, and runs nothing.
    if (!scope) return OPENS_AS_A_SKILL.test(text) ? 'skill' : 'other';

    this.#steps = 0;
    const { exports } = scope;
    const kind = exports.has('default')
      ? await this.#value(exports.get('default'), scope)
      : kindOfFields([...exports.keys()]);
    if (kind !== 'other') return kind;
    const hasNamedSkill =
      !exports.has('default') && (await this.#any([...exports.values()], scope)) === 'skill';
    // A declared skill under a named export is a mistake in a skill module, which loading reports.
    if (hasNamedSkill && mentionsSkills) return 'skill';
    return hasNamedSkill || mentionsSkills ? 'unsure' : 'other';
  }

  #scopeOf(file: string): Promise<Scope | undefined> {
    const read = async () => {
      const statements = parseModule(this.jiti, await readText(file), file);
      return statements && { ...declarationsIn(statements), file };
    };
    const scope = this.#scopes.get(file) ?? read().catch(() => undefined);
    this.#scopes.set(file, scope);
    return scope;
  }

  /** The expression behind names, casts and imports of the user's own files. A package's export stays as it is. */
  async #resolve(binding: Binding | null | undefined, scope: Scope): Promise<[Binding | undefined, Scope]> {
    if (!binding || this.#steps++ > MAX_STEPS) return [undefined, scope];
    if ('from' in binding) {
      if (!binding.from.startsWith('.')) return [binding, scope];
      const url = this.jiti.esmResolve(binding.from, { parentURL: pathToFileURL(scope.file), try: true });
      const other = url ? await this.#scopeOf(fileURLToPath(url)) : undefined;
      return other ? this.#resolve(other.exports.get(binding.name), other) : [undefined, scope];
    }
    if (binding.type === 'Identifier') return this.#resolve(scope.names.get(nameOf(binding)), scope);
    if (WRAPPERS.test(binding.type)) return this.#resolve(binding.expression ?? binding.argument, scope);
    return nameOf(binding.callee) === 'require'
      ? this.#resolve({ from: nameOf(binding.arguments?.[0]), name: 'default' }, scope)
      : [binding, scope];
  }

  async #any(bindings: readonly (Binding | null | undefined)[], scope: Scope): Promise<ModuleKind> {
    const kinds: ModuleKind[] = [];
    for (const binding of bindings) kinds.push(await this.#value(binding, scope));
    return strongest(kinds);
  }

  async #value(binding: Binding | null | undefined, outer: Scope): Promise<ModuleKind> {
    const [node, scope] = await this.#resolve(binding, outer);
    if (!node || 'from' in node) return 'unsure';
    // An empty list may be filled later.
    if (node.elements) return node.elements.length > 0 ? this.#any(node.elements, scope) : 'unsure';
    if (node.properties) {
      const spread = node.properties.filter(({ key }) => !key);
      return strongest([kindOfFields(await this.#fields(node, scope)), await this.#any(spread, scope)]);
    }
    if (node.type === 'CallExpression') return this.#call(node, scope);
    if (node.type === 'ConditionalExpression') return this.#any([node.consequent, node.alternate], scope);
    if (node.type === 'NewExpression') return this.#instance(node, scope);
    return PLAINLY_OTHER.test(node.type) ? 'other' : 'unsure';
  }

  async #fields(binding: Binding | null | undefined, outer: Scope): Promise<string[]> {
    const [node, scope] = await this.#resolve(binding, outer);
    const fields: string[] = [];
    for (const { key, argument } of (node && 'type' in node && node.properties) || [])
      fields.push(...(key ? [nameOf(key)] : await this.#fields(argument, scope)));
    return fields;
  }

  async #instance({ callee }: Node, scope: Scope): Promise<ModuleKind> {
    const [made] = await this.#resolve(callee, scope);
    if (!made || 'from' in made) return made ? 'other' : 'unsure';
    const members = toArray(made.body).flatMap(({ body }) => toArray(body));
    return kindOfFields(members.map(({ key }) => nameOf(key))) === 'skill' ? 'skill' : 'unsure';
  }

  async #call({ callee, arguments: given = [] }: Node, scope: Scope): Promise<ModuleKind> {
    const name = dottedName(callee);
    if (/(^|\.)defineSkill$/.test(name)) return 'skill';
    if (/^Object\.(freeze|assign)$/.test(name)) return this.#any(given, scope);
    if (/\.(filter|concat|flat)$/.test(name)) return this.#any([callee?.object, ...given], scope);

    const [maker, home] = await this.#resolve(/\.(map|flatMap)$/.test(name) ? given[0] : callee, scope);
    if (!maker || 'from' in maker || !maker.body) {
      // What a package makes is not known, unless it wraps a declared skill.
      const makers = [maker?.name, ...given.map((argument) => dottedName(argument.callee))];
      return makers.includes('defineSkill') ? 'skill' : 'unsure';
    }
    const [body] = toArray(maker.body);
    const statements = body?.type === 'BlockStatement' ? toArray(body.body) : undefined;
    const results = statements
      ?.filter(({ type }) => type === 'ReturnStatement')
      .map(({ argument }) => argument);
    const names = new Map([...home.names, ...declarationsIn(statements ?? []).names]);
    const kind = await this.#any(results ?? [body], { ...home, names });
    // A wrapper hands on the skill that it was given.
    return kind === 'unsure' && (await this.#any(given, scope)) === 'skill' ? 'skill' : kind;
  }
}
