// Follows PyPI's mistral-common, which is what the models were trained with. Mistral's Jinja templates differ from it.
import { readId } from '../../chat/messages';
import type { Chat, Message, Passage, Tool, ToolCall } from '../../chat/types';
import type { Template } from '../../jinja/types';
import { parseValue } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { asString } from '../../json/value';
import { isTextPart } from '../../outgoing/parts';
import { joinPieces, textOf } from '../../outgoing/pieces';
import type { Piece } from '../../outgoing/types';
import { requireText } from './content';
import { templateFrom, Unwritable, type PromptWriter } from './writer';

interface Format {
  version: number;
  /** SentencePiece puts a space before each run of text; Tekken puts nothing. */
  space: ' ' | '';
}

/** Neighbouring messages of one role. */
interface Turn {
  role: 'system' | 'user' | 'assistant' | 'tool';
  messages: Message[];
}

const BLANK_LINE = '\n\n';

export function mistralTemplate(format: Format): Template {
  const variables = ['messages', 'tools', ...(format.version >= 15 ? ['reasoning_effort'] : [])];
  return templateFrom(variables, (chat, out) => new MistralPrompt(chat, out, format).write());
}

class MistralPrompt {
  private readonly version: number;
  private readonly space: string;

  constructor(
    private readonly chat: Chat,
    private readonly out: PromptWriter,
    format: Format,
  ) {
    this.version = format.version;
    this.space = format.space;
  }

  write(): void {
    let turns = turnsOf(this.chat);
    let system: Piece[] = [];
    if (this.version < 7) {
      const said = turns.flatMap(({ role, messages }) => (role === 'system' ? messages : [])).filter(hasContent);
      system = joinPieces(
        said.map((message) => this.joined([message])),
        BLANK_LINE,
      );
      turns = turns.filter(({ role }) => role !== 'system');
      if (turns[0]?.role !== 'user') turns.unshift({ role: 'user', messages: [] });
    }
    const users = turns.filter(({ role }) => role === 'user');
    this.out.own('<s>');
    for (const turn of turns) {
      if (turn === users.at(this.version >= 13 ? 0 : -1)) this.toolsAndSettings();
      if (turn.role === 'user') this.user(turn.messages, turn === users.at(-1) ? system : []);
      else this[turn.role](turn.messages);
    }
  }

  private run(opener: string, texts: Piece[], closer = ''): void {
    this.out.own(opener);
    if (texts.some(({ text }) => text !== '')) this.out.own(this.space).texts(texts);
    this.out.own(closer);
  }

  private joined(messages: Message[]): Piece[] {
    const texts = messages.map(({ passages }) => passages.filter(({ kind }) => kind === 'content'));
    return this.join(texts.filter((passages) => passages.length > 0));
  }

  private join(messages: Piece[][]): Piece[] {
    const between = this.version >= 15 ? '' : BLANK_LINE;
    const joinParts = (parts: Piece[]): Piece[] =>
      joinPieces(
        parts.map((part) => [part]),
        between,
      );
    return joinPieces(messages.map(joinParts), BLANK_LINE);
  }

  private system(messages: Message[]): void {
    for (const message of messages) {
      this.out.own('[SYSTEM_PROMPT]');
      this.prose([message], false);
      this.out.own('[/SYSTEM_PROMPT]');
    }
  }

  private user(messages: Message[], system: Piece[]): void {
    const texts = this.joined(messages);
    this.run('[INST]', system.length > 0 ? joinPieces([system, texts], BLANK_LINE) : texts, '[/INST]');
  }

  private assistant(messages: Message[]): void {
    const calls = messages.flatMap((message) => message.calls);
    if (this.version < 7 && calls.length > 0 && this.joined(messages).length > 0) {
      throw new Unwritable('Assistant message must have either content or tool_calls, but not both.');
    }
    this.prose(messages, true);
    if (this.version >= 11) calls.forEach((call) => this.namedCall(call));
    else if (calls.length > 0) this.listedCalls(calls);
    if (!messages.some(({ prefix }) => prefix)) this.out.own('</s>');
  }

  /** Text runs on from one message to the next, until a thought interrupts it. */
  private prose(messages: Message[], trims: boolean): void {
    const isThought = ({ kind }: Passage): boolean => kind === 'reasoning' && this.version >= 13;
    let waiting: Piece[][] = [];
    let hasThought = false;
    for (const { passages } of messages) {
      let parts: Piece[] | undefined;
      for (const passage of passages) {
        if (isThought(passage)) {
          this.run('', this.join(waiting));
          this.run('[THINK]', [passage], this.isOpen(passage) ? '' : '[/THINK]');
          [waiting, parts, hasThought] = [[], undefined, true];
        } else if (passage.kind === 'content') {
          if (!parts) waiting.push((parts = []));
          parts.push(passage);
        }
      }
    }
    this.run('', trims && !hasThought ? withoutTrailingSpaces(this.join(waiting)) : this.join(waiting));
  }

  private isOpen({ path }: Passage): boolean {
    return path[2] === 'content' && valueAt(this.chat.root, [...path.slice(0, 4), 'closed']) === false;
  }

  private listedCalls(calls: ToolCall[]): void {
    this.out.own(`[TOOL_CALLS]${this.space}[`).each(calls, ', ', (call) => {
      this.out.own('{"name": ').json(call.name, [...call.functionPath, 'name']);
      this.arguments(', "arguments": ', call);
      if (call.id !== undefined) this.out.own(', "id": ').json(call.id, [...call.path, 'id']);
      this.out.own('}');
    });
    this.out.own(']');
  }

  private namedCall(call: ToolCall): void {
    this.run('[TOOL_CALLS]', [{ text: call.name, path: [...call.functionPath, 'name'] }]);
    if (this.version < 13 && call.id !== undefined)
      this.run('[CALL_ID]', [{ text: call.id, path: [...call.path, 'id'] }]);
    this.arguments('[ARGS]', call);
  }

  private arguments(before: string, call: ToolCall): void {
    this.member(before, [...call.functionPath, 'arguments'], '{}');
  }

  private member(before: string, path: Path, absent: string): void {
    const value = valueAt(this.chat.root, path) ?? null;
    if (value === null) this.out.own(before + absent);
    else this.out.own(before).json(value, path);
  }

  private tool(results: Message[]): void {
    // From v13 the prompt has no ids, so only their order pairs results with calls.
    const place = ({ answers }: Message): number => answers?.ordinal ?? this.chat.calls.length;
    for (const result of this.version >= 11 ? results.toSorted((a, b) => place(a) - place(b)) : results) {
      this.out.own('[TOOL_RESULTS]');
      if (this.version < 7) {
        this.resultAsJson(result);
      } else {
        if (this.version < 13) this.run('', [callIdOf(result)], '[TOOL_CONTENT]');
        const texts = this.resultTexts(result);
        if (texts) this.run('', texts);
        else this.out.own(this.space).json(result.content!, [...result.path, 'content']);
      }
      this.out.own('[/TOOL_RESULTS]');
    }
  }

  private resultAsJson(result: Message): void {
    const path = [...result.path, 'content'];
    const texts = this.resultTexts(result);
    const text = texts && textOf(texts);
    const parsed = text === undefined ? result.content! : parseValue(text || '{}');
    const isInString = text !== undefined && (parsed !== undefined || text !== result.content);
    const id = callIdOf(result);
    this.out.own(`${this.space}{"content": `).json(parsed === undefined ? text! : parsed, path, isInString);
    this.out.own(', "call_id": ').json(id.text, id.path).own('}');
  }

  /** Gives `undefined` for a result that is a JSON value, not text. */
  private resultTexts({ content = null, path: messagePath }: Message): Piece[] | undefined {
    const path = [...messagePath, 'content'];
    if (content === null || typeof content === 'string') return [{ text: content ?? '', path }];
    if (!Array.isArray(content) || content.length === 0 || !content.every(isTextPart)) return undefined;
    const parts = content.map((part, i) => ({ text: asString(valueAt(part, ['text']))!, path: [...path, i, 'text'] }));
    return this.join([parts.filter(({ text }) => text !== '')]);
  }

  private toolsAndSettings(): void {
    const { tools } = this.chat;
    if (tools.length > 0) {
      this.out.own(`[AVAILABLE_TOOLS]${this.space}[`).each(tools, ', ', (tool) => this.definition(tool));
      this.out.own('][/AVAILABLE_TOOLS]');
    }
    if (this.version < 15) return;
    this.member('[MODEL_SETTINGS]{"reasoning_effort": ', ['reasoning_effort'], '"none"');
    this.out.own('}[/MODEL_SETTINGS]');
  }

  private definition({ functionPath }: Tool): void {
    this.member('{"type": "function", "function": {"name": ', [...functionPath, 'name'], '""');
    this.member(', "description": ', [...functionPath, 'description'], '""');
    this.member(', "parameters": ', [...functionPath, 'parameters'], '{}');
    this.out.own('}}');
  }
}

function turnsOf(chat: Chat): Turn[] {
  const turns: Turn[] = [];
  for (const message of chat.messages) {
    const role = message.role === 'developer' ? 'system' : (message.role ?? 'user');
    if (role !== 'tool') requireText(message);
    if (turns.at(-1)?.role === role) turns.at(-1)!.messages.push(message);
    else turns.push({ role, messages: [message] });
  }
  return turns;
}

function hasContent({ content }: Message): boolean {
  return Array.isArray(content) ? content.length > 0 : Boolean(content);
}

function callIdOf({ raw, path }: Message): Piece {
  const text = readId(raw.get('tool_call_id'));
  if (text === undefined) throw new Unwritable('Tool call id has to be defined.');
  return { text, path: [...path, 'tool_call_id'] };
}

function withoutTrailingSpaces(texts: Piece[]): Piece[] {
  const last = texts.at(-1);
  if (!last) return texts;
  let end = last.text.length;
  while (last.text[end - 1] === ' ') end--;
  return end > 0
    ? texts.with(-1, { ...last, text: last.text.slice(0, end) })
    : withoutTrailingSpaces(texts.slice(0, -1));
}
