import type { FileEdit, LoadedChat, Place, SourceFile } from '../chat/loaded';
import type { ChatFile } from '../chat/read';
import type { KeptVerdicts } from '../citations/verdicts';
import type { TextEdit } from '../json/edit';
import type { JsonDocument, Range } from '../json/parse';
import type { Path } from '../json/path';
import type { JsonLike } from '../json/value';
import type { Limits } from '../profiles/limits';
import type { Definitions, Target } from '../profiles/types';
import type { PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';
import type { NativeRequest } from './requests';

export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a rule's page in docs/rules is made from. */
export interface RuleInfo {
  /** Users write it under `rules`, so it never changes. The rule's file has the same name. */
  id: string;
  severity: Severity;
  /** One line that says what is wrong. */
  summary: string;
  /** Markdown: why it matters, and what to do. */
  explanation: string;
  /** A small chat file that triggers the rule, as a value or as its text. A test holds it to that. */
  example: JsonLike;
  /** The files that the example names, by path. */
  exampleFiles?: Record<string, JsonLike>;
  /** It looks inside `variants` itself. Any other rule is run again for each, on the chat that the variant makes. */
  readsWholeFile?: true;
  /**
   * Set if the rule reads less than the whole chat:
   * - `text`: only `source`. It is run on each of the chat's files in turn, and its paths and edits are that file's.
   * - `schemas`: each tool or other schema by itself, and the limits. A tool that many chats share is checked once.
   * - `citations`: what the messages cite, which a variant changes only if it has messages of its own.
   */
  reads?: 'text' | 'schemas' | 'citations';
}

/** Runs on each keystroke and on each record of a data set, so it must be quick, and must not throw on a partial chat. */
export interface Rule extends RuleInfo {
  check(context: LintContext): Iterable<Finding>;
}

/**
 * Reads the files that a chat names. It may be left out of a check, so none of its fixes is `safe`. It never
 * runs on a data set, and uses no network.
 */
export interface FileRule extends RuleInfo {
  check(context: FileContext): Promise<Iterable<Finding>>;
}

/** One object serves all rules for one version of a file, so `memoizeLast` can share work between them. */
export interface LintContext extends ChatFile {
  /** What `json` and `chat` were made from: they are its joined file, or a variant of that. */
  loaded: LoadedChat;
  /** The chat's own file or, for a rule that reads text, each of its files in turn. */
  source: SourceFile;
  /** Where the value at a path of `chat` is written. */
  placeOf: (path: Path) => Place;
  /** Set if the file is a provider's own request. `chat` is then a view of it, and Chatfile repairs nothing. */
  native: NativeRequest | undefined;
  /** The endpoint in force: the flag's, the file's, the default one, or the one that the request implies. */
  target: Target | undefined;
  /** A chat names no endpoint, and its model's name gave `target`. */
  isImplied: boolean;
  /** The target's. */
  limits: Limits | undefined;
  /** The user's own endpoints. */
  definitions: Definitions | undefined;
  /** A record of a data set, which is trained on rather than sent. */
  isRecord: boolean;
  /** Another chat extends this one, so it need not be whole by itself. */
  isBase: boolean;
  /** What a judge has said of the chat's claims. */
  verdicts: KeptVerdicts | undefined;
}

export interface FileContext extends LintContext, FileAccess {}

export interface FileAccess {
  scope: PathScope;
  /** Never asks: checking runs nothing and reads only what is allowed already. */
  approve: Approve;
  /** The text of files that are being edited, by path. */
  unsaved?: Map<string, string>;
}

export interface Finding {
  /** The value at fault. If it is missing, the nearest one that exists is marked. */
  path: Path;
  /** Where it is written, if it is no value of the chat. Its fixes then edit that file. */
  place?: Place;
  /**
   * What to underline, if not that value: its key, a range of its string, or a range of the file's text. Of a list or
   * object that spans lines, only the key or first line is ever underlined.
   */
  at?: 'key' | { within: Range } | { text: Range };
  /** What is wrong and what to do, in whole sentences. */
  message: string;
  /** Replaces the rule's own. The user's `rules` beat both. */
  severity?: Severity;
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  /** Keeps the meaning, so `--fix` and Fix All apply it. Any other fix waits for a person to pick it. */
  safe: boolean;
  /** Called only when wanted. Afterwards the finding must be gone. */
  edits(json: JsonDocument): TextEdit[];
}

/** A finding with the rule that made it. */
export interface Found {
  rule: RuleInfo;
  finding: Finding;
}

/** A finding as users see it: placed in the file where the value is written, with the severity that they chose. */
export interface Diagnostic extends Range {
  file: SourceFile;
  rule: string;
  severity: Severity;
  message: string;
  /** Always leads to a value that exists in that file. */
  path: Path;
  fixes: DiagnosticFix[];
}

/** A fix that is ready to apply. It may edit several of the chat's files. */
export interface DiagnosticFix extends Omit<Fix, 'edits'> {
  edits(): FileEdit[];
}
