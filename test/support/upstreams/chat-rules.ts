import { refuse } from './provider.js';
import { firstRepeat, namedBy } from './wire.js';

export const nameOf = (toolOrCall) => toolOrCall[toolOrCall.type]?.name;

function checkTools({ tools, tool_choice }, { gemini }) {
  if (tools?.length === 0)
    refuse('empty tools', "Invalid 'tools': empty array.", { param: 'tools', code: 'empty_array' });
  if (tools?.length > 128) {
    const message = `Invalid 'tools': array too long. Expected at most 128 entries, but got ${tools.length}.`;
    refuse('too many tools', message, { param: 'tools', code: 'array_above_max_length' });
  }
  const allowed = gemini ? /^[a-zA-Z_][\w-]{0,63}$/ : /^[\w-]{1,64}$/;
  const names = (tools ?? []).map(nameOf);
  for (const [at, name = ''] of names.entries()) {
    const param = `tools[${at}].function.name`;
    if (!allowed.test(name))
      refuse('tool name', `Invalid '${param}': string does not match pattern.`, { param });
    if (/"pattern":"(?:[^"\\]|\\.)*\\\\p\{/.test(JSON.stringify(tools[at])))
      refuse('pattern', `Invalid schema for function '${name}': a pattern is not a 'regex'.`, {
        param: `tools[${at}].function.parameters`,
        code: 'invalid_function_parameters',
      });
  }
  const repeated = firstRepeat(names);
  if (repeated) refuse('repeated tool', `Duplicate function name: '${repeated}'.`, { param: 'tools' });
  if (tool_choice && (!tools || namedBy(tool_choice).some((name) => !names.includes(name))))
    refuse('tool choice', "Invalid value for 'tool_choice': no such function was specified in 'tools'.", {
      param: 'tool_choice',
    });
}

function checkResults(messages) {
  const open = new Set();
  const closeCalls = () => {
    if (!open.size) return;
    const message = `An assistant message with 'tool_calls' must be followed by tool messages for: ${[...open]}`;
    refuse('call without result', message, { param: 'messages' });
  };
  for (const [at, { role, tool_calls, tool_call_id }] of messages.entries()) {
    if (role !== 'tool') closeCalls();
    else if (!open.delete(tool_call_id))
      refuse('result without call', "A message with role 'tool' must answer a preceding 'tool_calls'.", {
        param: `messages.[${at}].role`,
      });
    for (const { id } of tool_calls ?? []) open.add(id);
  }
  closeCalls();
}

export function checkChat(body, options, signatures) {
  if (!body?.messages?.length) refuse('no messages', "Missing required parameter: 'messages'.");
  if (body.stream_options && !body.stream)
    refuse('stream options', "'stream_options' is only allowed when 'stream' is enabled.");
  checkTools(body, options);
  checkResults(body.messages);
  for (const [at, { content, tool_calls }] of body.messages.entries()) {
    if (tool_calls?.length === 0)
      refuse('empty calls', `Invalid 'messages[${at}].tool_calls': empty array.`, { code: 'empty_array' });
    if (content == null && !tool_calls)
      refuse('empty content', "Invalid value for 'content': expected a string, got null.", {
        param: `messages.[${at}].content`,
      });
    const first = tool_calls?.[0];
    if (options.gemini && first && !signatures.has(first.extra_content?.google?.thought_signature))
      refuse('thought signature', `Function call ${nameOf(first)} is missing a thought_signature.`);
  }
}
