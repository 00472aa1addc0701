import { joinedFile } from '../chat/joined';
import { finalAnswer } from '../chat/progress';
import type { Quote } from '../citations/quote';
import { ok } from '../common/result';
import { rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import { OpenChats, type Editor, type Snapshot } from '../language/open-chats';
import { createLanguageService } from '../language/service';
import type { Move, Places } from '../moves/relocation';
import type { Approve } from '../trust/types';
import type { JudgeJob } from './claim-actions';
import type { Presenter } from './presenter';
import type { PromptApi, PromptJob } from './prompt/types';
import type { EditForm, Wanted } from './protocol';
import type { Place } from './types';

/** What the line of actions above a chat needs to know of it. */
export interface Glance {
  endpoint: string | undefined;
  model: string | undefined;
  endsOnAnswer: boolean;
}

export type AnalysisApi = ReturnType<typeof createAnalysis>;

/**
 * All that the editor works out about open chats: findings and navigation, prompts, and what pages show. The three
 * share one reading of each version. It takes and gives plain data, so that it can run on a thread.
 */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its type is derived from it, above
export function createAnalysis(editor: Editor) {
  const chats = new OpenChats(editor);
  const mayRead: Approve = (permission) => editor.mayRead(permission);
  // A thread usually serves either prompts or pages, so the code of each is loaded on first use.
  let loadingPrompts: Promise<PromptApi> | undefined;
  const prompts = (): Promise<PromptApi> =>
    (loadingPrompts ??= import('./prompt/prompts').then(({ openPrompts }) => openPrompts(chats)));
  const presenters = new Map<number, Promise<Presenter>>();
  const presenterOf = (page: number): Promise<Presenter> => {
    if (!presenters.has(page))
      presenters.set(
        page,
        import('./presenter').then(({ createPresenter }) => createPresenter()),
      );
    return presenters.get(page)!;
  };

  return {
    ...createLanguageService(chats),
    async close(uri: string): Promise<void> {
      chats.close(uri);
      (await loadingPrompts)?.close(uri);
    },
    async glance(snapshot: Snapshot): Promise<Glance> {
      const { chat } = await chats.load(snapshot);
      return { endpoint: chat.endpoint, model: chat.model, endsOnAnswer: finalAnswer(chat) !== undefined };
    },

    renderPrompt: async (job: PromptJob) => (await prompts()).update(job),
    tokenHints: async (...args: Parameters<PromptApi['hints']>) => (await prompts()).hints(...args),
    promptContents: async (uri: string) => (await prompts()).contents(uri),
    useTokens: async (...args: Parameters<PromptApi['useTokens']>) => (await prompts()).useTokens(...args),
    promptSourceAt: async (...args: Parameters<PromptApi['sourceAt']>) => (await prompts()).sourceAt(...args),
    promptPlacesOf: async (uri: string, offset: number) => (await prompts()).placesOf(uri, offset),

    judgeAnswer: async (job: JudgeJob) => (await import('./claim-actions')).judgeAnswer(chats, job),
    citationsToAdd: async (snapshot: Snapshot, pointer: string) =>
      (await import('./claim-actions')).citationsToAdd(chats, snapshot, pointer),
    doubtedClaims: async (snapshot: Snapshot, pointer: string) =>
      (await import('./claim-actions')).doubtedClaims(chats, snapshot, pointer),
    findQuote: async (text: string, quote: Quote, expected: Range) =>
      (await import('../citations/quote')).findQuote(text, quote, expected),

    /** Also gives the new test's range, so that the host need not parse a long chat again to show it. */
    async planTest(snapshot: Snapshot) {
      const plan = await (await import('../testing/save-as-test')).planTest(joinedFile(await chats.load(snapshot)));
      if (!plan.ok) return plan;
      const { edits, losses, saved, path } = plan.value;
      return ok({ edits, losses, range: rangeOf(saved, path) });
    },
    planMoves: async (moves: Move[], texts: Map<string, string>) =>
      (await import('../moves/plan')).planMoves(moves, { chats: await editor.listChats(), texts, mayRead }),
    rewriteChat: async (text: string, places: Places) =>
      (await import('../moves/rewrite')).rewriteChat(text, places, mayRead),

    // `page` is any number that tells one page from the others. `Presenter` explains each function.
    wantRows: async (page: number, wanted: Wanted) => (await presenterOf(page)).want(wanted),
    openForm: async (page: number, pointer: string) => (await presenterOf(page)).openForm(pointer),
    followForms: async (page: number, forms: EditForm[]) => (await presenterOf(page)).followForms(forms),
    updatePage: async (page: number, snapshot?: Snapshot) =>
      (await presenterOf(page)).update(
        snapshot && (await chats.load(snapshot)),
        snapshot && (await chats.notesOn(snapshot)),
      ),
    rowAt: async (page: number, offset: number) => (await presenterOf(page)).placeAt(offset),
    rangeOfRow: async (page: number, place: Place) => (await presenterOf(page)).rangeOfRow(place),
    rangeAt: async (page: number, pointer: string) => (await presenterOf(page)).rangeAt(pointer),
    rangeOfSource: async (page: number, key: string, claim?: string) =>
      (await presenterOf(page)).rangeOfSource(key, claim),
    originOf: async (page: number, key: string, claim?: string) => (await presenterOf(page)).originOf(key, claim),
    closePage: (page: number) => void presenters.delete(page),
  };
}
