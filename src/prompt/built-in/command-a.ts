// Command A 03-2025 and R7B. Groups and items are numbered as in Cohere's own renderer, which is also how we cite.
import type { Chat, Message, Passage, Tool, ToolCall } from '../../chat/types';
import { groupOfCall, sourceGroups, type Source } from '../../citations/sources';
import { valueAt } from '../../json/path';
import { isObject } from '../../json/value';
import * as words from './command-a-instructions';
import { requireText } from './content';
import { DOCUMENT_TOOL } from './names';
import { templateFrom, Unwritable, type PromptWriter } from './writer';

/** The models were trained on this very line. */
const DOCUMENT_PLAN = 'I will look through the document to address the users needs.';

const SYSTEM = '<|START_OF_TURN_TOKEN|><|SYSTEM_TOKEN|>';
const USER = '<|START_OF_TURN_TOKEN|><|USER_TOKEN|>';
const CHATBOT = '<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|>';
const END = '<|END_OF_TURN_TOKEN|>';

const VARIABLES = ['messages', 'tools', 'documents', 'enable_citations', 'add_generation_prompt'];

export const commandATemplate = templateFrom(VARIABLES, (chat, out) => {
  const { messages } = chat;
  for (const message of messages) if (message.role !== 'tool') requireText(message);
  const preamble = messages[0]?.role === 'system' || messages[0]?.role === 'developer' ? messages[0] : undefined;
  writeFirstTurn(chat, preamble, out);
  const firstUser = messages.find(({ role }) => role === 'user');
  messages.forEach((message, i) => {
    if (message === preamble) return;
    if (message.role === 'assistant') {
      writeAssistant(chat, message, out);
    } else if (message.role === 'tool') {
      if (!message.answers) throw new Unwritable(`Message ${message.index + 1} is a result that answers no call.`);
      out.own(messages[i - 1]?.role === 'tool' ? ',\n' : `${SYSTEM}<|START_TOOL_RESULT|>[\n`);
      writeResults(chat, groupOfCall(chat, message.answers), out);
      if (messages[i + 1]?.role !== 'tool') out.own(`\n]<|END_TOOL_RESULT|>${END}`);
    } else {
      out.own(message.role === 'user' ? USER : SYSTEM);
      out.texts(passagesOf(message, 'content')).own(END);
      if (message === firstUser && chat.documents.length > 0) writeDocuments(chat, out);
    }
  });
  if (chat.root.get('add_generation_prompt') === true) out.own(CHATBOT);
});

function writeFirstTurn(chat: Chat, preamble: Message | undefined, out: PromptWriter): void {
  const hasDocuments = chat.documents.length > 0;
  out.own(`<BOS_TOKEN>${SYSTEM}${words.OPENING}`);
  if (hasDocuments || chat.tools.length > 0) {
    const sections = [words.TOOL_USE, ...(chat.enableCitations ? [words.CITING] : []), words.TOOL_LIST];
    out.own(`\n\n${sections.join('\n\n')}\n\n\`\`\`json\n[\n`);
    if (hasDocuments) {
      out.own(`    {"name": "${DOCUMENT_TOOL}", "description": "${words.DOCUMENT_TOOL_DESCRIPTION}", `);
      out.own(`"parameters": {"type": "object", "properties": {}, "required": []}, "responses": null}`);
      if (chat.tools.length > 0) out.own(',\n');
    }
    out.each(chat.tools, ',\n', (tool) => writeTool(tool, out)).own('\n]\n```');
  }
  if (preamble) out.own(`\n\n${words.DEVELOPER_OPENING}\n`).texts(passagesOf(preamble, 'content'));
  out.own(END);
}

function writeTool(tool: Tool, out: PromptWriter): void {
  const { functionPath, description, parameters } = tool;
  out.own('    {"name": ').json(tool.name, [...functionPath, 'name']);
  out.own(', "description": ').json(description ?? '', description ? [...functionPath, 'description'] : undefined);
  out.own(', "parameters": ').json(parameters ?? new Map(), parameters ? [...functionPath, 'parameters'] : undefined);
  out.own(', "responses": null}');
}

function writeDocuments(chat: Chat, out: PromptWriter): void {
  out.own(`${CHATBOT}<|START_THINKING|>${DOCUMENT_PLAN}<|END_THINKING|><|START_ACTION|>[\n`);
  out.own(`    {"tool_call_id": "0", "tool_name": "${DOCUMENT_TOOL}", "parameters": {}}\n]<|END_ACTION|>${END}`);
  out.own(`${SYSTEM}<|START_TOOL_RESULT|>[\n`);
  writeResults(chat, 0, out);
  out.own(`\n]<|END_TOOL_RESULT|>${END}`);
}

function writeAssistant(chat: Chat, message: Message, out: PromptWriter): void {
  const { calls } = message;
  // The format has no place for text beside a call, other than the plan.
  const kinds = calls.length > 0 ? (['plan', 'content', 'reasoning'] as const) : (['plan', 'reasoning'] as const);
  const thought = kinds.map((kind) => passagesOf(message, kind)).find((passages) => passages.length > 0) ?? [];
  out.own(CHATBOT);
  if (thought.length + calls.length > 0) out.own('<|START_THINKING|>').texts(thought).own('<|END_THINKING|>');
  if (calls.length > 0) {
    out.own('<|START_ACTION|>[\n').each(calls, ',\n', (call) => writeCall(chat, call, out));
    out.own(`\n]<|END_ACTION|>${END}`);
  } else {
    out.own('<|START_RESPONSE|>').texts(passagesOf(message, 'content'));
    if (!message.prefix || message !== chat.messages.at(-1)) out.own(`<|END_RESPONSE|>${END}`);
  }
}

function writeCall(chat: Chat, call: ToolCall, out: PromptWriter): void {
  const path = [...call.functionPath, 'arguments'];
  const written = valueAt(chat.root, path) ?? undefined;
  out.own(`    {"tool_call_id": "${groupOfCall(chat, call)}", "tool_name": `);
  out.json(call.name, [...call.functionPath, 'name']).own(', "parameters": ');
  out.json(written ?? new Map(), written === undefined ? undefined : path).own('}');
}

function writeResults(chat: Chat, group: number, out: PromptWriter): void {
  out.own(`    {\n        "tool_call_id": "${group}",\n        "results": {\n`);
  out.each(sourceGroups(chat)[group]!, ',\n', (source) => writeItem(chat, source, out));
  out.own('\n        },\n        "is_error": null\n    }');
}

const WRAPPERS = [[], ['text'], ['data'], ['document', 'data']];

function writeItem(chat: Chat, { item, value, path }: Source, out: PromptWriter): void {
  const exact = WRAPPERS.map((steps) => [...path, ...steps]).find((at) => valueAt(chat.root, at) === value);
  out.own(`            "${item}": ${isObject(value) ? '' : '{"content": '}`);
  out.json(value, exact ?? path, !exact).own(isObject(value) ? '' : '}');
}

function passagesOf({ passages }: Message, kind: Passage['kind']): Passage[] {
  return passages.filter((passage) => passage.kind === kind);
}
