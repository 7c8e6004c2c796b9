import { endProgress } from './progress.js';

/** Descriptions and results are other people's text, and must not drive the terminal. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, ' ');

/** Prints a command's result: as JSON with `--json`, and otherwise as `describe` words it. */
export function print<T>({ json }: { json?: boolean }, result: T, describe: (result: T) => string): void {
  console.log(json ? JSON.stringify(result, null, 2) : printable(describe(result)));
}

/** Remarks go to standard error, so that standard output is the result alone. */
export function remark(message: string): void {
  endProgress();
  console.error(printable(message));
}

export function write(text: string): void {
  process.stdout.write(printable(text));
}

const NAMES_SHOWN = 10;

export const someOf = (names: readonly string[]) =>
  `${names.slice(0, NAMES_SHOWN).join(', ')}${names.length > NAMES_SHOWN ? ', …' : ''}`;

export function firstFew(lines: string[], count: number): string[] {
  return lines.length > count ? [...lines.slice(0, count), `  … and ${lines.length - count} more`] : lines;
}
