import { basename } from 'node:path';
import { isObject, type JsonObject } from '../common/json.js';
import type { FoundFile } from './folder.js';

const SCHEMA_FIELDS = ['parameters', 'inputSchema', 'input_schema'];
/** Those of a skill, and of a tool in each provider's shape. */
const FIELDS = new Set([
  ...SCHEMA_FIELDS,
  ...`name description background examples notFor requires permissions output effect confirm repeatable omitDefaults
    retries summaryLimit translate onFailure timeoutMs mock run summarize type function strict title annotations
    outputSchema icons execution _meta cache_control input_examples defer_loading`.split(/\s+/),
]);
const MANIFEST_FIELDS = ['version', 'author', 'owner', 'license', 'plugins', 'jobs', 'runs', 'color'];
const MANIFEST_FILE =
  /^(plugin|marketplace|hooks|manifest|mcp|settings|metadata|[\w-]+-extension|action|(docker-)?compose)(\.\w+)+$/i;

export const isSchemaField = (field: string) => SCHEMA_FIELDS.includes(field);
export const isDefinitionField = (field: string) => FIELDS.has(field);

/** Its place or its name says that it belongs to some other program. */
export const isForeign = ({ path, setting }: FoundFile) =>
  setting === 'hidden' || (setting === 'collection' && MANIFEST_FILE.test(basename(path)));

function hasSchema(value: JsonObject): boolean {
  const { parameters, inputSchema, input_schema, function: inner } = value;
  const isSchema = isObject(parameters) && ('properties' in parameters || 'type' in parameters);
  return isSchema || Boolean(inputSchema ?? input_schema) || (isObject(inner) && 'name' in inner);
}

const isManifest = (value: JsonObject) => MANIFEST_FIELDS.some((field) => field in value);

/** Whether the values in a data file are tool definitions. Much else has a `name`: a plugin, a CI job, a label. */
export function kindOfData(values: readonly unknown[], file: FoundFile): 'tools' | 'unsure' | 'other' {
  if (file.setting === 'named') return 'tools';
  const objects = values.filter(isObject);
  if (objects.some(hasSchema)) return 'tools';
  if (isForeign(file)) return 'other';
  const named = objects.filter((value) => 'name' in value);
  if (named.some((value) => Object.keys(value).every(isDefinitionField))) return 'tools';
  if (file.setting === 'own')
    return MANIFEST_FILE.test(basename(file.path)) && named.every(isManifest) ? 'other' : 'tools';
  return named.some((value) => 'description' in value && !isManifest(value)) ? 'unsure' : 'other';
}
