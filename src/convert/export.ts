import type { Chat } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import type { TemplateAccess } from '../prompt/source/types';
import { printJson, printPretty } from '../json/print';
import { endpointNames, profileOf, type TargetChoice } from '../profiles/target';
import type { Definitions } from '../profiles/types';
import { Unconvertible, type Notes } from './types';

export interface ExportOptions {
  choice: TargetChoice;
  /** For the tables that a program carries, and a raw endpoint's template. */
  access: TemplateAccess;
  /** For a line of JSONL. It counts only where the extension is `.json`. */
  isCompact?: boolean;
}

type Writer = (chat: Chat, options: ExportOptions, notes: Notes) => string | Promise<string>;

interface Format {
  extension: string;
  load: () => Writer | Promise<Writer>;
}

const writeChat: Writer = ({ root }, { isCompact }) => (isCompact ? printJson : printPretty)(root);

const REQUEST: Format = { extension: '.json', load: async () => (await import('./out/request')).writeRequest };

const FORMATS = new Map<string, Format>([
  ['chat', { extension: '.chat.json', load: () => writeChat }],
  ['request', REQUEST],
  ['curl', { extension: '.sh', load: async () => (await import('./out/curl')).writeCurl }],
  ['python', { extension: '.py', load: async () => (await import('./out/python/program')).writeProgram }],
  ['transformers', { extension: '.py', load: async () => (await import('./out/transformers')).writeTransformers }],
  ['jsonl', { extension: '.jsonl', load: async () => (await import('./out/fine-tuning')).writeFineTuningLine }],
  ['markdown', { extension: '.md', load: async () => (await import('./out/markdown')).writeMarkdown }],
]);

export interface Exporter {
  extension: string;
  /** The text ends with a line break. */
  write(chat: Chat, notes: Notes): Promise<Result<string, Problem<'unconvertible'>>>;
}

/** An endpoint's name stands for the request that it would be sent. */
export function formatNames(definitions?: Definitions): string[] {
  const endpoints = endpointNames(definitions).filter((one) => !profileOf(one, definitions)?.runsIn);
  return [...new Set([...FORMATS.keys(), ...endpoints])];
}

export async function exporterFor(format: string, given: ExportOptions): Promise<Exporter | undefined> {
  if (!formatNames(given.choice.definitions).includes(format)) return undefined;
  const { extension, load } = FORMATS.get(format) ?? REQUEST;
  const options = FORMATS.has(format) ? given : { ...given, choice: { ...given.choice, endpoint: format } };
  const writer = await load();
  return {
    extension,
    async write(chat, notes) {
      if (format !== 'chat' && chat.messages.some(({ role }) => role === undefined)) {
        return problem(
          'unconvertible',
          'A message has no "role" that is known. Make a chat file of this, and mend that first.',
        );
      }
      try {
        return ok(`${await writer(chat, options, notes)}\n`);
      } catch (error) {
        if (error instanceof Unconvertible) return problem('unconvertible', error.message);
        throw error;
      }
    },
  };
}
