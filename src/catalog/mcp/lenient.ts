// The SDK refuses a whole list for one odd tool, and a whole result for one odd field. So it is shown only what it
// needs of each, and what the server sent travels past its checks in `_meta`.
import type { RequestId, Transport } from '@modelcontextprotocol/client';
import { isObject, type JsonObject, toArray } from '../../common/json.js';

const AS_SENT = 'skill-router/as-sent';

/** A tool or a result that the SDK has returned, as the server sent it. */
export function asSent(checked: { _meta?: JsonObject }): JsonObject {
  const sent = checked._meta?.[AS_SENT];
  return isObject(sent) ? sent : checked;
}

/** It needs the properties, to mirror those with `x-mcp-header`. */
function plainTool(given: unknown): JsonObject {
  const tool = isObject(given) ? given : {};
  const { properties } = isObject(tool.inputSchema) ? tool.inputSchema : {};
  return {
    name: typeof tool.name === 'string' ? tool.name : '',
    inputSchema: { type: 'object', ...(isObject(properties) && { properties }) },
    _meta: { [AS_SENT]: tool },
  };
}

const PLAIN_RESULTS: Record<string, (result: JsonObject) => JsonObject> = {
  'tools/list': ({ tools, nextCursor }) => ({
    tools: toArray(tools ?? []).map(plainTool),
    ...(typeof nextCursor === 'string' && { nextCursor }),
    ...{ ttlMs: 0, cacheScope: 'private' },
  }),
  'tools/call': (result) => ({ content: [], _meta: { [AS_SENT]: result } }),
};

/** Call it once the client is connected to `transport`. */
export function makeLenient(transport: Transport): void {
  const awaited = new Map<unknown, string>();
  const [send, receive] = [transport.send.bind(transport), transport.onmessage];

  transport.send = (message, options) => {
    if ('method' in message && message.method === 'notifications/cancelled')
      awaited.delete(message.params?.requestId);
    if (!('id' in message && 'method' in message && message.method in PLAIN_RESULTS))
      return send(message, options);

    const id: RequestId = message.id;
    awaited.set(id, message.method);
    options?.requestSignal?.addEventListener('abort', () => awaited.delete(id));
    // The SDK fails a request when its sending fails, but would wait out one whose stream was cut.
    return new Promise((_, reject) => {
      const fail = (error: unknown) => awaited.delete(id) && reject(error);
      const onRequestStreamEnd = () => fail(new Error('its stream ended before the answer'));
      send(message, { ...options, onRequestStreamEnd }).catch(fail);
    });
  };

  transport.onmessage = (message, extra) => {
    if ('method' in message) return receive?.(message, extra);
    const method = awaited.get(message.id);
    awaited.delete(message.id);
    if (!method || !('result' in message) || (message.result.resultType ?? 'complete') !== 'complete')
      return receive?.(message, extra);
    receive?.(
      { ...message, result: { ...PLAIN_RESULTS[method](message.result), resultType: 'complete' } },
      extra,
    );
  };
}
