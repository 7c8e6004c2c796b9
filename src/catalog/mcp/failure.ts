import {
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import { messageOf } from '../../common/errors.js';
import { isObject } from '../../common/json.js';

/** No connection was made, so nothing was sent. */
const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
/** A request that gets one of these was turned away before any tool ran. */
const REFUSALS = [401, 403, 404, 405, 406, 410, 413, 415, 429];
const SESSION_GONE = /session|not initiali[sz]ed/i;

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

/** For the operator alone: it may quote a server's response, or its address. */
export const detailsOf = (error: unknown): string =>
  [...new Set(causesOf(error).map(messageOf))].filter(Boolean).join(': ');

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof ProtocolError) return undefined;
  // The SSE transport gives it only in words.
  return Number(messageOf(error).match(/^Error POSTing to endpoint \(HTTP (\d+)\)/)?.[1]) || undefined;
}

export const isUnreachable = (error: unknown): boolean =>
  causesOf(error).some((cause) => isObject(cause) && UNREACHABLE.includes(String(cause.code)));

/** The request certainly did not run, and may on a new session. */
export function needsNewSession(error: unknown): boolean {
  if (error instanceof ProtocolError) return error.code === ProtocolErrorCode.UnsupportedProtocolVersion;
  if (error instanceof SdkError && error.code === SdkErrorCode.NotConnected) return true;
  const status = statusOf(error);
  // The specification says 404, but the SDK's own examples, and the servers built on them, say 400.
  if (status === 400 || status === 401) return SESSION_GONE.test(messageOf(error));
  return status === 404 || status === 410 || isUnreachable(error);
}

export const didNotRun = (error: unknown): boolean =>
  needsNewSession(error) || REFUSALS.includes(statusOf(error) ?? 0);
