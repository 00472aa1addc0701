// What a request to Gemini or Bedrock says. As in said.ts, none of our code is used.
import { answered, called, list, type Saying } from './said';

/** Google's Python client writes the same bytes in URL-safe base64. */
const signed = (data): Saying[] => (data ? [['signature', data.replaceAll('-', '+').replaceAll('_', '/')]] : []);

export function saidToGemini({ systemInstruction, contents }): Saying[] {
  const spoken = (role, part): Saying[] => {
    const call = part.functionCall ?? part.function_call;
    const result = part.functionResponse ?? part.function_response;
    if (call) return [called(call.name, call.args)];
    if (result) return [['result', result.response], ...list(result.parts).map(() => ['media'])];
    if (typeof part.text === 'string') return part.thought ? [] : [[role, part.text]];
    return [['media']];
  };
  const signatureOf = (part) => {
    const data = part.thoughtSignature ?? part.thought_signature;
    return signed(data === 'skip_thought_signature_validator' ? undefined : data);
  };
  return [
    ...list(systemInstruction?.parts).flatMap((part) => spoken('system', part)),
    ...contents.flatMap(({ role, parts }) =>
      parts.flatMap((part) => [...signatureOf(part), ...spoken(role === 'model' ? 'assistant' : 'user', part)]),
    ),
  ];
}

export function saidToBedrock({ system, messages }): Saying[] {
  const spoken = (role, { text, toolUse, toolResult, reasoningContent, citationsContent, cachePoint }): Saying[] => {
    if (text !== undefined) return [[role, text]];
    if (citationsContent) return list(citationsContent.content).map((piece) => [role, piece.text]);
    if (reasoningContent) return signed(reasoningContent.reasoningText?.signature ?? reasoningContent.redactedContent);
    if (toolUse && toolUse.type !== 'server_tool_use') return [called(toolUse.name, toolUse.input)];
    if (toolResult && !toolResult.type) {
      const values = toolResult.content.filter((block) => 'text' in block || 'json' in block);
      const media = toolResult.content.filter((block) => !values.includes(block)).map(() => ['media']);
      return [values[0]?.json ? ['result', values[0].json] : answered(values), ...media];
    }
    return cachePoint ? [] : [['media']];
  };
  // A document that is text counts wherever it stands, since a chat file keeps its documents apart from its messages.
  const textOf = (block) => block.document?.source.text;
  const blocks = messages.flatMap(({ role, content }) => content.map((block) => [role, block]));
  return [
    ...list(system).flatMap((block) => spoken('system', block)),
    ...blocks.flatMap(([role, block]) => (textOf(block) ? [[role, textOf(block)]] : [])),
    ...blocks.flatMap(([role, block]) => (textOf(block) ? [] : spoken(role, block))),
  ];
}
