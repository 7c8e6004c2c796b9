import type { Jiti } from 'jiti';

/** The parts of a Babel node that are looked at. */
export interface Node {
  type: string;
  name?: string;
  operator?: string;
  /** A literal's value, or a property's node. */
  value?: unknown;
  body?: Node | Node[];
  id?: Node | null;
  init?: Node | null;
  key?: Node;
  left?: Node;
  right?: Node;
  object?: Node;
  property?: Node;
  callee?: Node;
  argument?: Node | null;
  expression?: Node;
  consequent?: Node;
  alternate?: Node | null;
  declaration?: Node | null;
  source?: Node | null;
  local?: Node;
  imported?: Node;
  exported?: Node;
  arguments?: Node[];
  expressions?: Node[];
  elements?: (Node | null)[];
  properties?: Node[];
  declarations?: Node[];
  specifiers?: Node[];
}

/** A value in the source, or what another module exports. */
export type Binding = Node | { from: string; name: string };

/** What a module or a function declares at its top level. */
export interface Declarations {
  names: Map<string, Binding>;
  exports: Map<string, Binding>;
}

/** A module's statements, or nothing if it has a syntax error. jiti's own parser reads all that jiti runs. */
export function parseModule(jiti: Jiti, source: string, filename: string): Node[] | undefined {
  let statements: Node[] | undefined;
  const capture = {
    pre({ ast }: { ast: { program: { body: Node[] } } }) {
      statements = ast.program.body;
      throw new Error('Only the tree is wanted.');
    },
  };
  jiti.transform({ source, filename, ts: /ts$/i.test(filename), babel: { plugins: [capture] } });
  return statements;
}

export const nameOf = (node?: Node | null) => node?.name ?? String(node?.value ?? '');

/** `a.b.c` for a chain of names. */
export function dottedName(node?: Node): string {
  // Compilers write a call of an import as `(0, a.b)()`.
  if (node?.type === 'SequenceExpression') return dottedName(node.expressions?.at(-1));
  return node?.type === 'MemberExpression'
    ? `${dottedName(node.object)}.${nameOf(node.property)}`
    : nameOf(node);
}

function declaredBy(node?: Node | null): [string, Node][] {
  if (node?.declarations)
    return node.declarations.map(({ id, init }) => [nameOf(id), init ?? { type: 'Unset' }]);
  return node?.id ? [[nameOf(node.id), node]] : [];
}

export function declarationsIn(statements: readonly Node[]): Declarations {
  const [names, exports] = [new Map<string, Binding>(), new Map<string, Binding>()];
  for (const statement of statements) {
    const { type, declaration, expression, source, specifiers = [] } = statement;
    const from = nameOf(source);
    for (const [name, value] of declaredBy(declaration ?? statement)) {
      names.set(name, value);
      if (type === 'ExportNamedDeclaration') exports.set(name, value);
    }
    for (const { local, imported, exported } of specifiers) {
      if (!exported) names.set(nameOf(local), { from, name: nameOf(imported) || 'default' });
      else if (local) exports.set(nameOf(exported), from ? { from, name: nameOf(local) } : local);
    }
    if (type === 'ExportDefaultDeclaration' && declaration) exports.set('default', declaration);
    if (type === 'TSExportAssignment' && expression) exports.set('default', expression);
    const target =
      expression?.operator === '=' && /^(?:module\.)?exports(?:\.(\w+))?$/.exec(dottedName(expression.left));
    if (target && expression.right) exports.set(target[1] ?? 'default', expression.right);
  }
  return { names, exports };
}
