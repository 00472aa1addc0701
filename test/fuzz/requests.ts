// A synthetic request in each API's own form, with one of everything that its importer reads.
import { assistant, call, calling, tool, user } from '../support/chat';

const [name, description, input] = ['status', 'Gives a status.', { id: 'T1' }];
const schema = { type: 'object', properties: { id: { type: 'string', enum: ['T1'] } }, required: ['id'] };
const [data, url] = ['aGk=', 'data:image/png;base64,aGk='];
const text = (more = {}) => ({ type: 'text', text: 'Paid', ...more });

export const REQUESTS = {
  Anthropic: {
    model: 'claude-sonnet-4-5',
    max_tokens: 2000,
    thinking: { type: 'enabled', budget_tokens: 1024 },
    system: [text({ cache_control: { type: 'ephemeral' } })],
    tools: [
      { name, description, input_schema: schema },
      { type: 'web_search_20250305', name: 'web_search' },
    ],
    tool_choice: { type: 'auto', disable_parallel_tool_use: true },
    messages: [
      user([
        { type: 'document', title: 'Terms', source: { type: 'text', data: 'Paid' }, citations: { enabled: true } },
        { type: 'image', source: { type: 'base64', media_type: 'image/png', data } },
        text(),
      ]),
      assistant([
        { type: 'thinking', thinking: 'Hm.', signature: 's' },
        text({ citations: [{ type: 'char_location', document_index: 0, cited_text: 'Paid' }] }),
        { type: 'tool_use', id: 'a', name, input },
      ]),
      user([
        { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'search_result', source: 's', content: [text()] }] },
      ]),
    ],
  },
  Responses: {
    model: 'gpt-5',
    instructions: 'Be brief.',
    reasoning: { effort: 'low' },
    text: { format: { type: 'json_schema', name, schema, strict: true } },
    tools: [{ type: 'function', name, description, parameters: schema }, { type: 'web_search' }],
    tool_choice: { type: 'function', name },
    input: [
      user([text({ type: 'input_text' }), { type: 'input_image', image_url: url }]),
      { type: 'reasoning', id: 'rs_1', summary: [text({ type: 'summary_text' })], encrypted_content: 's' },
      { type: 'function_call', call_id: 'a', name, arguments: JSON.stringify(input) },
      { type: 'function_call_output', call_id: 'a', output: [text({ type: 'input_text' })] },
      assistant([
        text({
          type: 'output_text',
          annotations: [{ type: 'url_citation', url: 'https://example.com/', start_index: 0, end_index: 4 }],
        }),
      ]),
    ],
  },
  Gemini: {
    systemInstruction: { parts: [{ text: 'Be brief.' }] },
    generationConfig: { maxOutputTokens: 9, responseSchema: schema, thinkingConfig: { thinkingBudget: 0 } },
    tools: [{ functionDeclarations: [{ name, description, parameters: schema }] }, { googleSearch: {} }],
    toolConfig: { functionCallingConfig: { mode: 'ANY', allowedFunctionNames: [name] } },
    contents: [
      { role: 'user', parts: [{ text: 'Paid?' }, { inlineData: { mimeType: 'image/png', data } }] },
      {
        role: 'model',
        parts: [
          { text: 'Hm.', thought: true },
          { functionCall: { name, args: input }, thoughtSignature: 's' },
        ],
      },
      { role: 'user', parts: [{ functionResponse: { name, response: { output: 'Paid' } } }] },
    ],
  },
  Bedrock: {
    modelId: 'anthropic.claude-sonnet-4-5',
    system: [{ text: 'Be brief.' }, { cachePoint: { type: 'default' } }],
    inferenceConfig: { maxTokens: 9, stopSequences: ['a'] },
    toolConfig: {
      tools: [{ toolSpec: { name, description, inputSchema: { json: schema } } }],
      toolChoice: { tool: { name } },
    },
    messages: [
      user([
        { text: 'Paid?' },
        { document: { name: 'Terms', format: 'txt', source: { text: 'Paid' }, citations: { enabled: true } } },
        { image: { format: 'png', source: { bytes: data } } },
      ]),
      assistant([
        { reasoningContent: { reasoningText: { text: 'Hm.', signature: 's' } } },
        { toolUse: { toolUseId: 'a', name, input } },
      ]),
      user([{ toolResult: { toolUseId: 'a', status: 'error', content: [{ json: input }, { text: 'Paid' }] } }]),
    ],
  },
  Ollama: {
    model: 'qwen3',
    think: true,
    format: schema,
    options: { num_ctx: 4096, temperature: 0 },
    tools: [tool(name, schema.properties)],
    messages: [
      { ...user('Paid?'), images: [data] },
      { ...calling({ function: { name, arguments: input } }), thinking: 'Hm.' },
      { role: 'tool', tool_name: name, content: 'Paid' },
    ],
  },
  Cohere: {
    model: 'command-a-03-2025',
    documents: [{ id: 'd', data: { text: 'Paid' } }],
    citation_options: { mode: 'FAST' },
    tools: [tool(name, schema.properties)],
    messages: [
      user('Paid?'),
      { ...calling(call('a', name, JSON.stringify(input))), tool_plan: 'Look.' },
      { role: 'tool', tool_call_id: 'a', content: [{ type: 'document', document: { data: 'Paid' } }] },
      assistant('Paid', { citations: [{ start: 0, end: 4, text: 'Paid', sources: [{ type: 'document', id: 'd' }] }] }),
    ],
  },
  'AI SDK': {
    messages: [
      user([text(), { type: 'image', image: url }]),
      assistant([text({ type: 'reasoning' }), { type: 'tool-call', toolCallId: 'a', toolName: name, input }]),
      {
        role: 'tool',
        content: [{ type: 'tool-result', toolCallId: 'a', toolName: name, output: { type: 'json', value: input } }],
      },
      { role: 'assistant', parts: [text(), { type: `tool-${name}`, toolCallId: 'b', input, output: 'Paid' }] },
    ],
  },
};
