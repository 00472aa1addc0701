import type { Chat, Message } from '../../chat/types';
import { isPasted } from '../../citations/mark-sources';
import { isReported } from '../../citations/reported';
import { citedPassages, type CitedPassage } from '../../citations/resolve';
import { sourceText, sourceTitle } from '../../citations/source-text';
import { sourceGroups, type Source } from '../../citations/sources';
import { valueAt } from '../../json/path';
import { printPretty } from '../../json/print';
import { asString, type Json } from '../../json/value';
import { partsOf } from '../../outgoing/parts';
import { textOf } from '../../outgoing/pieces';
import type { ExportOptions } from '../export';
import { noteOtherKeys, noteOtherMessageKeys } from '../notes';
import type { Notes } from '../types';
import { codeBlock, plainLine, plainText, safeMarkdown } from './markdown-text';

const MAX_FOOTNOTE = 400;
const LABELS = { reasoning: 'Reasoning', plan: 'Plan' };

/** Each cited item's number. `undefined` stands for any that is missing. */
type Footnotes = Map<Source | undefined, number>;

/** The transcript, with a footnote for each cited item. */
export function writeMarkdown(chat: Chat, _: ExportOptions, notes: Notes): string {
  noteOtherKeys(chat.root, ['messages', 'documents', 'tools', '$schema'], "The file's", notes);
  noteOtherMessageKeys(chat, ['refusal'], notes);
  if (chat.tools.length > 0) notes.add("The tools' schemas were left out.");
  const footnotes: Footnotes = new Map();
  const documents = chat.documents.length > 0 ? sourceGroups(chat)[0]! : [];
  const tools = chat.tools.map(
    ({ name, description }) => `- ${plainLine(description ? `${name}: ${description}` : name)}`,
  );
  return [
    ...(tools.length > 0 ? ['## Tools', tools.join('\n')] : []),
    ...documents.flatMap((source) => [`## ${plainLine(titleOf(source))}`, plainText(sourceText(source).text)]),
    ...chat.messages.flatMap((message) => blocksOf(chat, message, footnotes, notes)),
    Array.from(footnotes, ([source, number]) => `[^${number}]: ${footnoteOf(source)}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function blocksOf(chat: Chat, message: Message, footnotes: Footnotes, notes: Notes): string[] {
  const { role = 'user', answers, content = null, calls } = message;
  if (role === 'tool') return [answers ? `## Result of ${plainLine(answers.name)}` : '## Result', valueBlock(content)];
  const heading = `## ${role[0]!.toUpperCase()}${role.slice(1)}`;
  if (role !== 'assistant') {
    const parts = partsOf(message).map((part) => {
      if (part.type === 'text') return plainText(textOf(part.pieces));
      notes.add('Images and files are only mentioned, so that showing the page loads nothing.');
      return part.type === 'image' ? '*(image)*' : '*(file)*';
    });
    return [heading, ...parts];
  }
  const prose = (kind: 'reasoning' | 'plan' | 'content'): string => {
    const passages = citedPassages(chat, message).filter(({ passage }) => passage.kind === kind);
    const text = withFootnotes(passages, footnotes);
    return kind === 'content' || !text ? text : `> **${LABELS[kind]}**\n>\n> ${text.replaceAll('\n', '\n> ')}`;
  };
  const invocations = calls.flatMap(({ name, arguments: args, functionPath }) => [
    `Calls **${plainLine(name)}**:`,
    valueBlock(args ?? valueAt(message.raw, [...functionPath.slice(message.path.length), 'arguments']) ?? null),
  ]);
  const refusal = plainText(asString(message.raw.get('refusal')) ?? '');
  return [heading, prose('reasoning'), prose('plan'), prose('content'), refusal, ...invocations];
}

function withFootnotes(passages: CitedPassage[], footnotes: Footnotes): string {
  let text = '';
  const marks = new Map<number, Set<number>>();
  for (const passage of passages) {
    for (const citation of passage.citations) {
      const { targets, mark } = citation;
      const end = Math.max(citation.end, mark?.end ?? 0);
      const numbers = marks.get(text.length + end) ?? new Set();
      for (const { source } of targets) {
        if (!footnotes.has(source)) footnotes.set(source, footnotes.size + 1);
        numbers.add(footnotes.get(source)!);
      }
      marks.set(text.length + end, numbers);
    }
    text += passage.text;
  }
  return safeMarkdown(
    text,
    Array.from(marks, ([at, numbers]) => ({ at, mark: Array.from(numbers, (n) => `[^${n}]`).join('') })),
  );
}

function footnoteOf(source: Source | undefined): string {
  if (!source) return 'The cited source is not in this chat.';
  const { text, webPage } = sourceText(source);
  const shown = text.length > MAX_FOOTNOTE ? `${text.slice(0, MAX_FOOTNOTE).toWellFormed()}…` : text;
  return `**${plainLine(titleOf(source))}**: ${plainLine(isReported(source) && webPage ? `${shown} (${webPage.href})` : shown)}`;
}

function titleOf(source: Source): string {
  const title = sourceTitle(source);
  return source.call || isReported(source) || isPasted(source)
    ? (title ?? '')
    : `Document ${source.item + 1}${title ? `: ${title}` : ''}`;
}

function valueBlock(value: Json): string {
  return typeof value === 'string' ? codeBlock(value, 'text') : codeBlock(printPretty(value), 'json');
}
