import type { Dispatcher } from 'undici';

const withoutLimits: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);

/** `fetch`, which does not give up after 300 silent seconds: a model may think for longer. The signal still ends it. */
export const patientFetch: typeof fetch = async (url, init) => {
  const { getGlobalDispatcher } = await import('undici');
  return fetch(url, { ...init, dispatcher: getGlobalDispatcher().compose(withoutLimits) } as RequestInit);
};
