import type { Result } from '../common/result';
import type { Passage, Role } from '../chat/types';
import type { Range } from '../json/parse';
import type { RetrievalNote } from '../language/open-chats';

// What a page draws, as plain data. Every `pointer` is a JSON Pointer into the resolved chat.

/** A chat is two lists of rows, and a page holds only the rows near its viewport. */
export interface Rows {
  documents: SourceView;
  turns: TurnView;
}

export type ListName = keyof Rows;

export interface Place {
  list: ListName;
  row: number;
}

/** All that is not a row. */
export interface ChatSummary {
  counts: Record<ListName, number>;
  /** Of the chat's own file. */
  messageCount: number;
  settings: SettingsView;
  tools: ToolView[];
  /** It has none, and no inherited message would come before one. */
  canAddSystemPrompt: boolean;
  /** What Run would do. */
  next: 'nothing' | 'request' | 'calls' | 'finished';
  cost: Cost;
}

/** Says that a value comes from another file, through `extends` or `$file`. */
export interface SharedView {
  /** That file's name. */
  file: string;
  pointer: string;
}

export interface ToolView {
  shared?: SharedView;
  pointer: string;
  name: string;
  description: string;
  /** The kind of its handler, such as `mock`. */
  handler: string | undefined;
}

export interface Cost {
  inputTokens?: number;
  outputTokens?: number;
  ms?: number;
}

/** A message, with the results of its calls. A result is a turn of its own only if it answers no call. */
export interface TurnView extends AnswerView {
  pointer: string;
  role: Role | undefined;
  /** Where its content is written, if in another file. */
  shared?: SharedView;
  /** The whole message is a base's. */
  isInherited?: boolean;
  images: ImageView[];
  /** The calls that the provider ran itself. */
  hostedCalls?: { name: string; arguments: string }[];
  /** The web pages and attached files that it cites, which stand nowhere else in the chat. */
  reported?: SourceView[];
  /** The passages that an app pasted into this message. */
  pasted?: SourceView[];
  calls: CallView[];
  /** The content, if it is not prose. */
  data: string | undefined;
  model: string | undefined;
  cost: Cost;
  /** Why the model stopped, if it had not finished. */
  cutBy: 'length' | 'content_filter' | undefined;
}

/** Only an image that the file itself holds is drawn. Of any other, the address is shown. */
export type ImageView = { data: string } | { address: string; isFile?: true };

/** Prose with its citations. It stands alone, so a page with no transcript can show it too. */
export interface AnswerView {
  passages: PassageView[];
  /** In the order in which they are first cited. */
  sources: CitedSource[];
  coverage: CoverageView | undefined;
  /** Missing if it makes no claim that could be checked. */
  verdicts?: VerdictsView;
}

export interface CitedSource extends SourceLink {
  label: string;
  /** The id of the first claim that cites it. `origin` is that of this claim's passage. */
  claim: string;
}

/** How an answer's claims stand, and what can be done about them. */
export interface VerdictsView {
  supported: number;
  doubted: number;
  unchecked: number;
  /** How many questions the judge would be asked. */
  forJudge: number;
  /** How many uncited sentences Add Citations would cite. */
  citable: number;
  /** Some claim is doubted, and the chat has a folder in which to look for its passage. */
  canTrace: boolean;
}

/** A slow check of one answer that is under way, or has failed. */
export interface CheckView {
  kind: 'judge' | 'retrieval';
  /** The answer's. */
  pointer: string;
  done: number;
  total: number;
  failure?: { kind: string; message: string };
}

export interface PassageView {
  kind: Passage['kind'];
  /** Markdown, without citation tags. */
  text: string;
  /** Its citations in reading order, then its uncited sentences. */
  claims: ClaimView[];
}

/** A citation is `unchecked` while its reply is arriving. */
export type Support = 'supported' | 'unsupported' | 'unmatched' | 'unknown' | 'dangling' | 'unchecked';

/** A cited span or an uncited sentence. The range is in the passage's text. */
export interface ClaimView extends Range {
  /** Unique in the chat. */
  id: string;
  isCited: boolean;
  /** Where the app's own mark, such as `[1]`, stands in the text. */
  mark?: Range;
  support: Support;
  /** Present if the verdict is a judge's, and not that of the words. */
  judge?: { reason?: string; model?: string };
  retrieval?: RetrievalNote;
  /** The figures, dates and ids that no cited source holds. */
  notFound: string[];
  /** What it cites. An uncited sentence has the sources that come closest. */
  targets: TargetView[];
}

export interface TargetView {
  /** Its `origin` is that of the passage. A reference to nothing has no source. */
  source: SourceLink | undefined;
  /** The source's number in this answer, or what the answer's own mark calls it. */
  label: string | undefined;
  state: 'ok' | 'moved' | 'changed' | 'later' | 'missing';
  /** The sentences, rows or values of the source's text that come closest to the claim. */
  matches: Range[];
  /** The part of the source that a hover shows. */
  excerpt: MarkedText;
}

export interface MarkedText {
  text: string;
  marks: Range[];
}

export interface SourceLink {
  /** Its group and item, as `0:1`. */
  key: string;
  /** Of its content. After an edit, the same key may stand for another text. */
  hash: string;
  kind: 'document' | 'result' | 'pasted';
  pointer: string;
  place: Place;
  title: string;
  /** The file that it was cut from, with its line or page. */
  origin: string | undefined;
  /** Set if `origin` is the host of a page on the web. It is the whole address, for the user to see first. */
  webPage?: string;
}

export interface CoverageView {
  /** The share of the answer that lies in a citation, from 0 to 1. */
  share: number;
  unusedCount: number;
  /** The first few of them. */
  unused: SourceLink[];
}

export interface SourceView extends SourceLink {
  /** Set if the item is an image or a file, which has no text. */
  media?: ImageView;
  shared?: SharedView;
  /** Its own title, which `text` does not repeat. */
  heading: string | undefined;
  text: string;
  /** Whether `text` is `key: value` lines, and not prose. */
  isData: boolean;
  /** Whether the file holds more of it than `text` does. */
  isCut: boolean;
  citedCount: number;
  /** The latest few of them. */
  citedBy: CitingSpan[];
}

export interface CitingSpan {
  id: string;
  row: number;
  text: string;
}

export interface CallView {
  ordinal: number;
  id: string | undefined;
  pointer: string;
  name: string;
  /** JSON, or whatever the model wrote instead. */
  arguments: string;
  state: 'pending' | 'interrupted' | 'unanswered' | 'done' | 'failed';
  result: ResultView | undefined;
}

export interface ResultView {
  pointer: string;
  shared?: SharedView;
  /** The first items, and every cited one. */
  items: SourceView[];
  itemCount: number;
  canKeepAsMock: boolean;
}

/** The present or last run, less its text. */
export interface RunView {
  running: boolean;
  /** `ms` is missing while the call runs. */
  calls: { ordinal: number; ms?: number }[];
  notes: string[];
  waiting: string | undefined;
  /** `isOutdated`: what it complains of may have been mended since. */
  failure: { kind: string; message: string; isOutdated: boolean } | undefined;
  question: QuestionView | undefined;
  /** While a retry waits for its reply, the turns after this many are still in the file, but are not drawn. */
  turnsKept?: number;
}

export interface QuestionView {
  /** The same whenever the same call of the same file is asked about. */
  id: string;
  /** Unlike its ordinal, this still names the call after an earlier turn is deleted. */
  callId: string | undefined;
  reason: 'no-handler' | 'interrupted' | 'review';
  /** In full, for editing. */
  arguments: string;
}

/** What a reply has gained since the last message. */
export interface StreamDelta extends Record<Passage['kind'], string> {
  /** Drop what came before. */
  restart: boolean;
  /** The spans whose tags have closed, as ranges of the whole text of their kind. */
  cited: (Range & { kind: Passage['kind'] })[];
  calls: { name: string; arguments: string }[];
}

export interface ShownRequest {
  url: string;
  body: string;
  /** The parts of the body that Chatfile wrote itself. */
  added: Range[];
  notes: string[];
  /** How many characters of the body are left out of `body`. */
  omitted: number;
  /** The chat ends on an answer, and this is the request that led to it. */
  isPast: boolean;
  /** The file has changed since, and is too large to follow by itself. */
  isStale?: boolean;
}

/** Choosing another endpoint may mend a problem of the kind `setup`. */
export type RequestView = Result<ShownRequest>;

export interface SettingsView {
  endpoint: string | undefined;
  model: string | undefined;
  /** `auto`, `none`, `required`, or `tool:` and a tool's name. */
  toolChoice: string;
  citations: 'default' | 'on' | 'off';
}
