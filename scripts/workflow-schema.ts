import { writeFile } from 'node:fs/promises';
import { workflowShape } from '../src/workflow/format.js';

const schema = { $schema: 'http://json-schema.org/draft-07/schema#', ...workflowShape.schema };
await writeFile('docs/workflow.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
