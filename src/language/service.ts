import { inSteps, setTopLevel } from '../chat/edit';
import { readChatFile, type ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import type { Range } from '../json/parse';
import type { Definitions } from '../profiles/types';
import type { PathScope } from '../trust/paths';
import type { Permission } from '../trust/types';
import { configFinder } from '../lint/config';
import { fixAll, withLayout } from '../lint/fix-all';
import { foreignFormat } from '../lint/foreign';
import { lint, lintWithFiles, type LintOptions } from '../lint/lint';
import { checkProviders } from '../lint/providers';
import { SEVERITIES, type Diagnostic } from '../lint/types';
import { citationAt } from './citation-at';
import { completionsAt } from './completion';
import { outlineOf } from './outline';
import { renameAt, symbolAt } from './symbols';

/** One version of an open document, with the settings that bear on it. */
export interface Snapshot {
  uri: string;
  text: string;
  scope: PathScope;
  definitions?: Definitions;
  defaultEndpoint?: string;
}

export type Marker = Omit<Diagnostic, 'fixes' | 'path'>;

export interface QuickFix {
  title: string;
  marker: Marker;
  isPreferred: boolean;
  edits: TextEdit[];
}

export type LanguageService = ReturnType<typeof createLanguageService>;

/** The editor shows no more than this for one file. */
const MAX_MARKERS = 1000;
const MAX_FIXED_AT_ONCE = 20;

/** Everything that the editor asks about a chat's text, as plain data, so that it can run in another thread. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its type is derived from it, above
export function createLanguageService() {
  const open = new Map<string, { file: ChatFile; diagnostics: Diagnostic[] }>();
  let findConfig = configFinder();

  const entryOf = ({ uri, text }: Snapshot): { file: ChatFile; diagnostics: Diagnostic[] } => {
    if (open.get(uri)?.file.json.text !== text) open.set(uri, { file: readChatFile(text), diagnostics: [] });
    return open.get(uri)!;
  };
  const fileOf = (snapshot: Snapshot): ChatFile => entryOf(snapshot).file;
  const optionsOf = async ({ scope, definitions, defaultEndpoint }: Snapshot): Promise<LintOptions> => ({
    definitions,
    defaultEndpoint,
    rules: (await findConfig(scope.folder)).rules,
  });

  return {
    close: (uri: string) => void open.delete(uri),
    forgetConfigs: () => void (findConfig = configFinder()),

    async check(snapshot: Snapshot): Promise<{ markers: Marker[]; configProblem: string | undefined }> {
      const diagnostics = lint(fileOf(snapshot), await optionsOf(snapshot));
      return { markers: markersOf(diagnostics), configProblem: (await findConfig(snapshot.scope.folder)).problem };
    },

    /** `asked` is what it would have read, had it been among the `approved` fingerprints. */
    async checkWithFiles(
      snapshot: Snapshot,
      approved: string[],
      unsaved: Map<string, string>,
    ): Promise<{ markers: Marker[]; asked: Permission[] }> {
      const entry = entryOf(snapshot);
      const asked: Permission[] = [];
      const approve = (permission: Permission): Promise<boolean> => {
        if (!approved.includes(permission.fingerprint)) asked.push(permission);
        return Promise.resolve(approved.includes(permission.fingerprint));
      };
      entry.diagnostics = await lintWithFiles(entry.file, await optionsOf(snapshot), {
        scope: snapshot.scope,
        approve,
        unsaved,
      });
      return { markers: markersOf(entry.diagnostics), asked };
    },

    async quickFixes(snapshot: Snapshot, range: Range): Promise<QuickFix[]> {
      const file = fileOf(snapshot);
      return quickFixesIn(file, lint(file, await optionsOf(snapshot)), range);
    },

    /** For what the last `checkWithFiles` of this text found. */
    quickFixesWithFiles: (snapshot: Snapshot, range: Range) =>
      quickFixesIn(fileOf(snapshot), entryOf(snapshot).diagnostics, range),

    async fixAll(snapshot: Snapshot): Promise<TextEdit[]> {
      const file = fileOf(snapshot);
      const { text } = fixAll(file, await optionsOf(snapshot)).file.json;
      return inSteps(file, [({ json }) => [{ start: 0, end: json.text.length, text }]]);
    },

    async providers(snapshot: Snapshot) {
      const { common, providers } = checkProviders(fileOf(snapshot), await optionsOf(snapshot));
      const each = providers.map(({ title, diagnostics }) => ({ title, markers: markersOf(diagnostics) }));
      return { common: markersOf(common), providers: each };
    },

    async completions(snapshot: Snapshot, offset: number) {
      const file = fileOf(snapshot);
      const { schemaCompletionsAt } = await import('./json-service');
      const own = await completionsAt(file, offset, snapshot.definitions);
      const offered = new Set(own.flatMap(({ label }) => [label, JSON.stringify(label)]));
      return { own, fromSchema: (await schemaCompletionsAt(file, offset)).filter(({ label }) => !offered.has(label)) };
    },

    async hover(snapshot: Snapshot, offset: number) {
      const file = fileOf(snapshot);
      const { schemaHoverAt } = await import('./json-service');
      return {
        citation: citationAt(file, offset),
        symbol: symbolAt(file, offset),
        key: await schemaHoverAt(file, offset),
      };
    },

    format: async (snapshot: Snapshot, range: Range | undefined, options: { tabSize: number; insertSpaces: boolean }) =>
      (await import('./json-service')).format(fileOf(snapshot), range, options),
    symbol: (snapshot: Snapshot, offset: number) => symbolAt(fileOf(snapshot), offset),
    citation: (snapshot: Snapshot, offset: number) => citationAt(fileOf(snapshot), offset),
    rename: (snapshot: Snapshot, offset: number, to: string) => renameAt(fileOf(snapshot), offset, to),
    outline: (snapshot: Snapshot) => outlineOf(fileOf(snapshot)),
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
      edits: withLayout(file.json, fix.edits(file.json)),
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
