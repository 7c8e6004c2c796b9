import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), isText ? content : JSON.stringify(content, null, 2));
  }
}

/** A temporary folder holding `files`, removed when the test ends. */
export function folder(files = {}, whenDone = onTestFinished) {
  const root = mkdtempSync(join(tmpdir(), 'skill-router-'));
  whenDone(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

/** The same, for all the tests of a file. */
export const lastingFolder = (files) => folder(files, afterAll);
