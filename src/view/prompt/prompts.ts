import path from 'node:path';
import type { LoadedChat } from '../../chat/loaded';
import { whyUnusable } from '../../chat/usable';
import type { pathAt } from '../../json/locate';
import type { OpenChats } from '../../language/open-chats';
import { resolvedPathAt } from '../../language/spans';
import { whyNotRenderable } from '../../prompt/renderable';
import type { Tokens } from '../../prompt/tokens/types';
import { inspect, type Inspection } from './inspect';
import { placesOf, sourceAt, tokenHints } from './places';
import { patchBetween, rowsOf } from './rows';
import type { Drawing, PageState, PromptApi, PromptJob, PromptSummary, PromptUpdate, Run } from './types';

interface OpenFile {
  inspection?: Inspection;
  /** What the page has. */
  rows: Run[][];
  /** Where the cursor was last found. */
  cursor?: { offset: number; place: ReturnType<typeof pathAt> };
  served?: { text: string; tokens: Tokens };
}

const NOTHING: PromptSummary = { asWritten: true, hasServer: false, hasPrompt: false, unsetTokens: [], notes: [] };

/** The prompts of the open files. The editor keeps this on a thread, and gets only what it shows. */
export function openPrompts(chats: OpenChats): PromptApi {
  const files = new Map<string, OpenFile>();
  const open = (uri: string): OpenFile => files.get(uri) ?? files.set(uri, { rows: [] }).get(uri)!;
  const shownOf = (uri: string): (Pick<Inspection, 'file'> & NonNullable<Inspection['shown']>) | undefined => {
    const { file, shown, summary } = files.get(uri)?.inspection ?? {};
    return file && shown && summary?.hasPrompt ? { file, ...shown } : undefined;
  };
  const draw = (uri: string, { withTokens, isFresh, cursor }: PageState): Drawing => {
    const [state, shown] = [open(uri), shownOf(uri)];
    const before = isFresh ? [] : state.rows;
    state.rows = shown ? rowsOf(shown.prompt, shown.controls, withTokens ? shown.tokens : undefined) : [];
    // An edit comes before the cursor's move. Its last place will do until then, and saves waiting for positions.
    if (shown && cursor !== undefined && cursor !== state.cursor?.offset) findCursor(state, shown.file, cursor);
    const marked = shown && cursor !== undefined ? placesOf(shown.prompt, state.cursor?.place).ranges : [];
    return { patch: patchBetween(before, state.rows), isFresh, marked };
  };
  return {
    async update(job) {
      const update = await advance(chats, open(job.uri), job);
      return { ...update, drawing: job.page && draw(job.uri, job.page) };
    },
    hints(uri, { start, end }) {
      const { file, shown } = files.get(uri)?.inspection ?? {};
      const hints = file && shown ? tokenHints(file, shown.prompt, shown.tokens) : [];
      return hints.filter(({ offset }) => offset >= start && offset <= end);
    },
    contents(uri) {
      const shown = shownOf(uri);
      return shown && { text: shown.prompt.text, ids: shown.tokens.ids };
    },
    useTokens(uri, text, tokens) {
      open(uri).served = { text, tokens };
    },
    sourceAt(uri, offset, step) {
      const shown = shownOf(uri);
      return shown && sourceAt(shown.file, shown.prompt, offset, step);
    },
    placesOf(uri, offset) {
      const shown = shownOf(uri);
      return shown
        ? placesOf(shown.prompt, findCursor(open(uri), shown.file, offset))
        : { ranges: [], focus: undefined };
    },
    close(uri) {
      files.delete(uri);
    },
  };
}

function findCursor(state: OpenFile, loaded: LoadedChat, offset: number): ReturnType<typeof pathAt> {
  state.cursor = { offset, place: resolvedPathAt(loaded, offset) };
  return state.cursor.place;
}

async function advance(chats: OpenChats, state: OpenFile, job: PromptJob): Promise<PromptUpdate> {
  const file = await chats.load(job);
  const fault = whyUnusable(file, whyNotRenderable);
  if (fault) {
    // Most keystrokes in JSON leave it broken for a moment, and the prompt must not blink away.
    const last = state.inspection && (state.inspection = { ...state.inspection, file });
    const message = fault.file === file.path ? fault.message : `${fault.message} (${path.basename(fault.file)})`;
    const problem = { kind: 'syntax', message, line: fault.line } as const;
    return { summary: { ...(last?.summary ?? NOTHING), problem }, permissions: [] };
  }
  const { summary, files, permissions, shown } = (state.inspection = await inspect(
    file,
    job,
    chats.accessOf(job).approve,
  ));
  chats.editor.watch(job.uri, 'prompt', files);
  if (shown && summary.count && state.served?.text === shown.prompt.text) {
    shown.tokens = state.served.tokens;
    summary.count = { ...summary.count, total: shown.tokens.ends.length, isEstimate: false };
    summary.tokenizerProblem = undefined;
  }
  return { summary, permissions };
}
