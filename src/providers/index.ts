import { anthropic } from './anthropic/index.js';
import { openaiChat } from './openai-chat/index.js';
import { openaiResponses } from './openai-responses/index.js';
import type { Provider } from './provider.js';

/** To add a protocol, write its folder and list it here. The first is the default. */
export const PROVIDERS: readonly Provider[] = [openaiChat, openaiResponses, anthropic];

export const PROVIDER_NAMES = PROVIDERS.map(({ name }) => name);

export const providerNamed = (name?: string) => PROVIDERS.find((provider) => provider.name === name);
