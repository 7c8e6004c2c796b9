import { SkillRouterError } from '../common/errors.js';
import { PROVIDER_NAMES, PROVIDERS, providerNamed } from '../providers/index.js';
import type { Provider } from '../providers/provider.js';
import type { LlmOptions } from './contract.js';

const variable = ({ client }: Provider, name: string) =>
  process.env[`${client.variablePrefix}_${name}`] || undefined;

/** The protocol, and the options with their gaps filled from its variables. One provider's key never goes to another. */
export function llmSettings(given: LlmOptions = {}): { provider: Provider; settings: LlmOptions } {
  const isNamedByVariables = !given.model && !given.baseURL && !given.apiKey;
  const provider = given.api
    ? providerNamed(given.api)
    : (PROVIDERS.find((one) => isNamedByVariables && variable(one, 'MODEL')) ?? PROVIDERS[0]);
  if (!provider)
    throw new SkillRouterError('invalid_config', `"llm.api" must be one of ${PROVIDER_NAMES.join(', ')}.`);
  const {
    baseURL = variable(provider, 'BASE_URL'),
    apiKey = variable(provider, 'API_KEY'),
    model = variable(provider, 'MODEL'),
  } = given;
  const api = provider === PROVIDERS[0] ? given.api : (provider.name as LlmOptions['api']);
  return { provider, settings: { ...given, baseURL, apiKey, model, api } };
}
