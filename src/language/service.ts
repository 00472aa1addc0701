import { inSteps, setTopLevel } from '../chat/edit';
import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import type { Range } from '../json/parse';
import { configFinder } from '../lint/config';
import { fixAll } from '../lint/fix-all';
import { foreignFormat } from '../lint/foreign';
import { lint, type LintOptions } from '../lint/lint';
import { checkProviders } from '../lint/providers';
import { SEVERITIES, type Diagnostic } from '../lint/types';
import { loadFileRules } from '../lint/registry';
import { standalone } from '../load/loader';
import { citationAt } from './citation-at';
import { completionsAt } from './completion';
import type { OpenChats, Snapshot } from './open-chats';
import { outlineOf } from './outline';
import { renameAt, symbolAt } from './symbols';

export type Marker = Omit<Diagnostic, 'fixes' | 'path' | 'file'>;

export interface QuickFix {
  title: string;
  marker: Marker;
  isPreferred: boolean;
  edits: TextEdit[];
}

/** The editor shows no more than this for one file. */
const MAX_MARKERS = 1000;
const MAX_FIXED_AT_ONCE = 20;

/** Everything that the editor asks about a chat's text, as plain data, so that it can run in another thread. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the type of the threads' functions is derived from it
export function createLanguageService(chats: OpenChats) {
  /** What the slow rules found in a version, kept for its quick fixes. */
  const foundWithFiles = new WeakMap<ChatFile, Diagnostic[]>();
  let findConfig = configFinder();

  const optionsOf = async ({ scope, definitions, defaultEndpoint }: Snapshot): Promise<LintOptions> => ({
    definitions,
    defaultEndpoint,
    rules: (await findConfig(scope.folder)).rules,
  });

  return {
    forgetConfigs: () => void (findConfig = configFinder()),

    async check(snapshot: Snapshot): Promise<{ markers: Marker[]; configProblem: string | undefined }> {
      const diagnostics = await lint(standalone(await chats.load(snapshot)), await optionsOf(snapshot));
      return { markers: markersOf(diagnostics), configProblem: (await findConfig(snapshot.scope.folder)).problem };
    },

    async checkWithFiles(snapshot: Snapshot): Promise<Marker[]> {
      const file = await chats.load(snapshot);
      const fileRules = (await loadFileRules()).map(({ id }) => id);
      const diagnostics = (
        await lint(standalone(file), { ...(await optionsOf(snapshot)), files: chats.accessOf(snapshot) })
      ).filter(({ rule }) => fileRules.includes(rule));
      foundWithFiles.set(file, diagnostics);
      return markersOf(diagnostics);
    },

    async quickFixes(snapshot: Snapshot, range: Range): Promise<QuickFix[]> {
      const file = await chats.load(snapshot);
      return quickFixesIn(file, await lint(standalone(file), await optionsOf(snapshot)), range);
    },

    /** For what the last `checkWithFiles` of this text found. */
    async quickFixesWithFiles(snapshot: Snapshot, range: Range): Promise<QuickFix[]> {
      const file = await chats.load(snapshot);
      return quickFixesIn(file, foundWithFiles.get(file) ?? [], range);
    },

    async fixAll(snapshot: Snapshot): Promise<TextEdit[]> {
      const file = await chats.load(snapshot);
      const { text } = (await fixAll(standalone(file), await optionsOf(snapshot))).loaded.own.json;
      return inSteps(file, [({ json }) => [{ start: 0, end: json.text.length, text }]]);
    },

    async providers(snapshot: Snapshot) {
      const { common, providers } = await checkProviders(
        standalone(await chats.load(snapshot)),
        await optionsOf(snapshot),
      );
      const each = providers.map(({ title, diagnostics }) => ({ title, markers: markersOf(diagnostics) }));
      return { common: markersOf(common), providers: each };
    },

    async completions(snapshot: Snapshot, offset: number) {
      const file = await chats.load(snapshot);
      const { schemaCompletionsAt } = await import('./json-service');
      const own = await completionsAt(file, offset, snapshot.definitions);
      const offered = new Set(own.flatMap(({ label }) => [label, JSON.stringify(label)]));
      return { own, fromSchema: (await schemaCompletionsAt(file, offset)).filter(({ label }) => !offered.has(label)) };
    },

    async hover(snapshot: Snapshot, offset: number) {
      const file = await chats.load(snapshot);
      const { schemaHoverAt } = await import('./json-service');
      return {
        citation: citationAt(file, offset),
        symbol: symbolAt(file, offset),
        key: await schemaHoverAt(file, offset),
      };
    },

    format: async (snapshot: Snapshot, range: Range | undefined, options: { tabSize: number; insertSpaces: boolean }) =>
      (await import('./json-service')).format(await chats.load(snapshot), range, options),
    symbol: async (snapshot: Snapshot, offset: number) => symbolAt(await chats.load(snapshot), offset),
    citation: async (snapshot: Snapshot, offset: number) => citationAt(await chats.load(snapshot), offset),
    rename: async (snapshot: Snapshot, offset: number, to: string) => renameAt(await chats.load(snapshot), offset, to),
    outline: async (snapshot: Snapshot) => outlineOf(await chats.load(snapshot)),
  };
}

function markersOf(diagnostics: Diagnostic[]): Marker[] {
  const worstFirst = (a: Diagnostic, b: Diagnostic): number =>
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  const shown = diagnostics.length > MAX_MARKERS ? diagnostics.toSorted(worstFirst).slice(0, MAX_MARKERS) : diagnostics;
  return shown.map(({ start, end, rule, severity, message }) => ({ start, end, rule, severity, message }));
}

function quickFixesIn(file: ChatFile, diagnostics: Diagnostic[], range: Range): QuickFix[] {
  const here = diagnostics
    .filter(({ start, end }) => start <= range.end && range.start <= end)
    .slice(0, MAX_FIXED_AT_ONCE);
  const mends = here.flatMap((diagnostic) => {
    const [marker] = markersOf([diagnostic]) as [Marker];
    return diagnostic.fixes.map((fix, i) => ({
      title: fix.title,
      marker,
      isPreferred: i === 0,
      edits: fix.edits().map(({ start, end, text }) => ({ start, end, text })),
    }));
  });
  const canHoldRules = file.json.problems.length === 0 && foreignFormat(file.json.value) === undefined;
  const mild = markersOf(here).filter(({ severity }) => canHoldRules && severity !== 'error');
  const silencers = [...new Map(mild.map((marker) => [marker.rule, marker])).values()].map((marker) => ({
    title: `Turn off "${marker.rule}" in this file`,
    marker,
    isPreferred: false,
    edits: setTopLevel(file, ['rules', marker.rule], 'off'),
  }));
  return [...mends, ...silencers];
}
