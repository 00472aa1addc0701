import type { Chat, Message } from '../../chat/types';
import { valueAt, type Path } from '../../json/path';
import { isObject, type Json } from '../../json/value';
import type { Prompt } from '../../prompt/render';
import { question } from '../examples';
import { setKey } from '../fixes';
import { promptFacts, reachTest } from '../prompt-facts';
import type { FileRule, Finding } from '../types';

type Reaches = (path: Path) => boolean;

/** Asking about one result takes a render of the whole chat. */
const MOST_RENDERS = 20;

export const droppedByTemplate: FileRule = {
  id: 'dropped-by-template',
  severity: 'warning',
  summary: 'A system prompt, tool, document or other text never reaches the prompt.',
  explanation:
    'Templates drop what they do not expect, and say nothing: most ignore `documents`, many have no tools, and some ' +
    'lose the text beside a call, or the system prompt after a tool result. The model never sees it. The finding ' +
    'comes from tracing the rendered prompt back to the file.',
  example: { template: 'mistral-v13', grounding: 'native', documents: [{ text: 'Open at 9.' }], messages: [question] },
  async check(context) {
    const { prompt, loaded, dependsOn } = await promptFacts(context);
    if (!prompt || !loaded || !dependsOn) return [];
    const { chat } = context;
    const reaches = reachTest(chat, prompt);
    const dropped = [...tools(chat, prompt, reaches), ...documents(chat, reaches)];
    dropped.push(...results(chat, reaches, dependsOn));
    for (const message of chat.messages) dropped.push(...texts(message, reaches));
    return dropped.map((finding) => ({ ...finding, message: `The template ${loaded.label} drops ${finding.message}` }));
  },
};

function tools(chat: Chat, { input }: Prompt, reaches: Reaches): Finding[] {
  const offered = input.outgoing?.tools ?? chat.tools;
  // A deferred tool is meant to stay out until a result names it.
  const lost = offered.filter(({ path, definition }) => definition.get('defer_loading') !== true && !reaches(path));
  if (lost.length > 0 && lost.length === offered.length) {
    return [
      {
        path: ['tools'],
        at: 'key',
        message: 'the tools, so the model cannot call them. Use a template that has tools.',
      },
    ];
  }
  return lost.map(({ path, name }) => ({ path, message: `the tool "${name}", so the model cannot call it.` }));
}

function documents(chat: Chat, reaches: Reaches): Finding[] {
  const inline = setKey(['grounding'], 'inline');
  const advice = 'Set "grounding" to "inline" to have them written into the first user message.';
  const mains = chat.documents.flatMap(({ path }) => longestText(valueAt(chat.root, path)!, path) ?? []);
  const lost = mains.filter(({ path }) => !reaches(path));
  if (lost.length > 0 && !reaches(['documents', 0]) && lost.length === mains.length) {
    return [
      {
        path: ['documents'],
        at: 'key',
        message: `the documents, so the model never sees them. ${advice}`,
        fixes: [inline],
      },
    ];
  }
  const message = `this text of a document; it may expect another key. ${advice}`;
  return lost.map(({ path }) => ({ path, message, fixes: [inline] }));
}

/** A template that prints only the fields that it knows may print a title and lose the body. */
function longestText(value: Json, path: Path): { path: Path; length: number } | undefined {
  if (typeof value === 'string') return value.trim() ? { path, length: value.length } : undefined;
  if (!isObject(value)) return undefined;
  const fields = [...value].flatMap(([key, field]) =>
    /^(?:id|url)$/.test(key) ? [] : (longestText(field, [...path, key]) ?? []),
  );
  return fields.sort((a, b) => b.length - a.length)[0];
}

/** A template may act on a result without printing it: for a `tool_reference`, GLM prints the tool that it names. */
function results(chat: Chat, reaches: Reaches, dependsOn: (paths: Path[]) => boolean): Finding[] {
  const unprinted = chat.messages
    .filter(({ role, content }) => role === 'tool' && content !== undefined && content !== null && !isBlank(content))
    .map(({ path }) => [...path, 'content'])
    .filter((path) => !reaches(path));
  const lost =
    unprinted.length > 0 && dependsOn(unprinted)
      ? unprinted.slice(0, MOST_RENDERS).filter((path) => !dependsOn([path]))
      : unprinted;
  return lost.map((path) => ({ path, message: 'this result, so the model never sees it.' }));
}

function* texts({ role, passages, calls }: Message, reaches: Reaches): Iterable<Finding> {
  for (const call of calls) {
    if (call.name && !reaches(call.path)) yield { path: call.path, message: 'this call, so the model never sees it.' };
  }
  for (const { kind, path: at, text } of passages) {
    // Templates drop earlier reasoning on purpose.
    if (kind === 'reasoning' || /^\s*(?:<think>[^]*<\/think>\s*)?$/.test(text) || reaches(at)) continue;
    if (kind === 'plan') yield { path: at, severity: 'info', message: 'this plan, so the model never sees it again.' };
    else if (calls.length > 0) yield { path: at, message: 'the text beside a call, so the model never sees it.' };
    else if (role !== 'system' && role !== 'developer')
      yield { path: at, message: 'this text, so the model never sees it.' };
    else yield { path: at, message: 'this system prompt, so the model never sees it. Move it into a user message.' };
  }
}

function isBlank(value: Json): boolean {
  return typeof value === 'string'
    ? value.trim() === ''
    : isObject(value)
      ? value.size === 0
      : Array.isArray(value) && value.length === 0;
}
