import { FALLBACK_NAME } from './skill.js';

/** The tool that is always on offer, and searches for others. */
export const fallbackDefinition = {
  name: FALLBACK_NAME,
  description:
    'Searches all other skills. Call it when the request needs an action or data that none of the offered tools ' +
    'provides; what it finds becomes callable at once. Not for small talk or general knowledge.',
  parameters: {
    type: 'object',
    properties: {
      request: { type: 'string', minLength: 1, description: 'What you need to do, in your own words.' },
    },
    required: ['request'],
    additionalProperties: false,
  },
} as const;
