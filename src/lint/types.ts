import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import type { JsonDocument, Range } from '../json/parse';
import type { Path } from '../json/path';
import type { JsonLike } from '../json/value';
import type { Limits } from '../profiles/limits';
import type { Definitions, Target } from '../profiles/types';
import type { PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';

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
}

/**
 * `moreThanTalk` is anything beyond a list of system, user and assistant messages that are each a role and a text.
 * `otherKeys` are any beside the messages and tools.
 */
export type Part = 'moreThanTalk' | 'tools' | 'strictTools' | 'schemas' | 'calls' | 'citations' | 'otherKeys';

/** Runs on each keystroke and on each record of a data set, so it must be quick, and must not throw on a partial chat. */
export interface Rule extends RuleInfo {
  /** A chat without this part skips the rule. */
  needs?: Part;
  check(context: LintContext): Iterable<Finding>;
}

/**
 * Reads the files that a chat names. It runs after the others and after `--fix`, so none of its fixes is `safe`. It never
 * runs on a data set, and uses no network.
 */
export interface FileRule extends RuleInfo {
  check(context: FileContext): Promise<Iterable<Finding>>;
}

/** One object serves all rules for one version of a file, so `memoizeLast` can share work between them. */
export interface LintContext extends ChatFile {
  /** The endpoint in force: the flag's, the file's or the default one. */
  target: Target | undefined;
  /** The target's. */
  limits: Limits | undefined;
  /** The user's own endpoints. */
  definitions: Definitions | undefined;
  /** A record of a data set, which is trained on rather than sent. */
  isRecord: boolean;
}

export interface FileContext extends LintContext {
  scope: PathScope;
  /** Never asks: checking runs nothing and reads only what is allowed already. */
  approve: Approve;
  /** The text of files that are being edited, by path. */
  unsaved?: Map<string, string>;
}

export interface Finding {
  /** The value at fault. If it is missing, the nearest one that exists is marked. */
  path: Path;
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

/** A finding as users see it: placed in the text, with the severity that they chose. */
export interface Diagnostic extends Range {
  rule: string;
  severity: Severity;
  message: string;
  /** Always leads to a value that exists. */
  path: Path;
  fixes: Fix[];
}
