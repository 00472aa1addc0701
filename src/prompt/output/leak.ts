import { OutputReader } from './reader';

/** Every format's call marker holds one of these words. */
const MARKER_WORD = /tool_|_action/i;
const CODE = /```[^]*?```|`[^`\n]*`/g;

/** A note for a chat endpoint's reply whose text holds a call that the server did not parse. */
export function leakedCall(content: string): string | undefined {
  if (!MARKER_WORD.test(content)) return undefined;
  const reader = new OutputReader('unknown');
  // LM Studio's own markers hold the same JSON. A call in Markdown code is an example.
  const text = content.replace(CODE, '').replaceAll('[TOOL_REQUEST]', '<tool_call>');
  reader.push(text.replaceAll('[END_TOOL_REQUEST]', '</tool_call>'));
  reader.end();
  const [call] = reader.calls;
  return (
    call &&
    `The model wrote a call to "${call.name}" as text, and the server did not parse it, so nothing was run. ` +
      "Turn on the server's tool parser (llama.cpp: --jinja; vLLM: --enable-auto-tool-choice and " +
      '--tool-call-parser), or use the llamacpp-raw or vllm-raw endpoint.'
  );
}
