import type { LoadedChat } from '../chat/loaded';
import type { Range } from '../json/parse';
import { configFinder } from '../lint/config';
import { fixAll } from '../lint/fix-all';
import { lint, type LintOptions } from '../lint/lint';
import { checkProviders } from '../lint/providers';
import { loadFileRules } from '../lint/registry';
import type { Diagnostic } from '../lint/types';
import { citationAt } from './citation-at';
import { completionsAt } from './completion';
import { extract, extractablesAt, type Extractable } from './extract';
import { editsBetween, markersOf, quickFixesIn, type Marker, type QuickFix } from './markers';
import type { OpenChats, Snapshot } from './open-chats';
import { outlineOf } from './outline';
import { linksIn, pathCompletionsAt } from './paths';
import type { Span, SpanEdit } from './spans';
import { isToolAt, renameAt, symbolAt } from './symbols';

/** Everything that the editor asks about a chat's text, as plain data, so that it can run in another thread. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the type of the threads' functions is derived from it
export function createLanguageService(chats: OpenChats) {
  /** What the slow rules found in a version, kept for its quick fixes. */
  const foundWithFiles = new WeakMap<LoadedChat, Diagnostic[]>();
  let findConfig = configFinder();

  async function optionsOf(snapshot: Snapshot): Promise<LintOptions> {
    const { scope, definitions, defaultEndpoint } = snapshot;
    const { rules } = await findConfig(scope.folder);
    const readVerdicts: LintOptions['readVerdicts'] = async () => (await chats.notesOn(snapshot)).verdicts;
    return { definitions, defaultEndpoint, rules, readVerdicts, isBase: await chats.isBase(snapshot) };
  }

  /** Only a tool's name reaches into other chats, so nothing else is worth loading them for. */
  const othersFor = async (snapshot: Snapshot, offset: number): Promise<LoadedChat[]> =>
    isToolAt(await chats.load(snapshot), offset) ? chats.loadOthers(snapshot) : [];

  return {
    forgetConfigs: () => void (findConfig = configFinder()),
    forgetBases: () => chats.forgetBases(),

    async check(snapshot: Snapshot): Promise<{ markers: Marker[]; configProblem: string | undefined }> {
      const loaded = await chats.load(snapshot);
      const markers = markersOf(loaded, await lint(loaded, await optionsOf(snapshot)));
      return { markers, configProblem: (await findConfig(snapshot.scope.folder)).problem };
    },

    /** Only what `check` leaves out: the findings of the rules that read templates and handlers. */
    async checkWithFiles(snapshot: Snapshot): Promise<Marker[]> {
      const loaded = await chats.load(snapshot);
      const slowRules = (await loadFileRules()).map(({ id }) => id);
      const all = await lint(loaded, { ...(await optionsOf(snapshot)), files: chats.accessOf(snapshot) });
      const diagnostics = all.filter(({ rule }) => slowRules.includes(rule));
      foundWithFiles.set(loaded, diagnostics);
      return markersOf(loaded, diagnostics);
    },

    async quickFixes(snapshot: Snapshot, span: Span): Promise<QuickFix[]> {
      const loaded = await chats.load(snapshot);
      return quickFixesIn(loaded, await lint(loaded, await optionsOf(snapshot)), span);
    },

    /** For what the last `checkWithFiles` of this text found. */
    async quickFixesWithFiles(snapshot: Snapshot, span: Span): Promise<QuickFix[]> {
      const loaded = await chats.load(snapshot);
      return quickFixesIn(loaded, foundWithFiles.get(loaded) ?? [], span);
    },

    async fixAll(snapshot: Snapshot): Promise<SpanEdit[]> {
      const loaded = await chats.load(snapshot);
      return editsBetween(loaded, (await fixAll(loaded, await optionsOf(snapshot))).loaded);
    },

    async providers(snapshot: Snapshot) {
      const loaded = await chats.load(snapshot);
      const { common, providers } = await checkProviders(loaded, await optionsOf(snapshot));
      const each = providers.map(({ title, diagnostics }) => ({ title, markers: markersOf(loaded, diagnostics) }));
      return { common: markersOf(loaded, common), providers: each };
    },

    async completions(snapshot: Snapshot, offset: number) {
      const loaded = await chats.load(snapshot);
      const { schemaCompletionsAt } = await import('./json-service');
      const own = [
        ...(await completionsAt(loaded, offset, snapshot.definitions)),
        ...(await pathCompletionsAt(loaded, offset, chats.accessOf(snapshot))),
      ];
      const offered = new Set(own.flatMap(({ label }) => [label, JSON.stringify(label)]));
      const fromSchema = await schemaCompletionsAt(loaded.own, offset);
      return { own, fromSchema: fromSchema.filter(({ label }) => !offered.has(label)) };
    },

    async hover(snapshot: Snapshot, offset: number) {
      const loaded = await chats.load(snapshot);
      const { schemaHoverAt } = await import('./json-service');
      return {
        citation: citationAt(loaded, offset, (await chats.notesOn(snapshot)).verdicts),
        symbol: symbolAt(loaded, offset),
        key: await schemaHoverAt(loaded.own, offset),
      };
    },

    format: async (snapshot: Snapshot, range: Range | undefined, options: { tabSize: number; insertSpaces: boolean }) =>
      (await import('./json-service')).format((await chats.load(snapshot)).own, range, options),
    links: async (snapshot: Snapshot) => linksIn(await chats.load(snapshot), chats.accessOf(snapshot)),
    citation: async (snapshot: Snapshot, offset: number) => citationAt(await chats.load(snapshot), offset),
    outline: async (snapshot: Snapshot) => outlineOf((await chats.load(snapshot)).own),

    symbol: async (snapshot: Snapshot, offset: number, searchesWorkspace = false) =>
      symbolAt(await chats.load(snapshot), offset, searchesWorkspace ? await othersFor(snapshot, offset) : []),
    rename: async (snapshot: Snapshot, offset: number, to: string) =>
      renameAt(await chats.load(snapshot), offset, to, await othersFor(snapshot, offset)),

    extractables: async (snapshot: Snapshot, offset: number) =>
      extractablesAt((await chats.load(snapshot)).own, offset),
    extract: async (snapshot: Snapshot, what: Extractable, written: string) =>
      extract((await chats.load(snapshot)).own, what, written),
  };
}
