import type { Command } from 'commander';
import type { Chat } from '../chat/types';
import type { ChatTest, Turn } from '../testing/cases';
import { UsageError } from './exit';

export interface PickFlags {
  case?: string;
  variant?: string;
}

/** The chat that a command works on, and the user's messages that follow once it is answered. */
export interface Picked {
  chat: Chat;
  laterTurns: Turn[];
  test?: ChatTest;
}

const MOST_NAMES_SHOWN = 20;

export function addPickOptions(command: Command): Command {
  return command
    .option('--case <name>', 'take this one of the file\'s "cases"')
    .option('--variant <name>', 'apply this one of the file\'s "variants"');
}

export function picksATest(flags: PickFlags): boolean {
  return flags.case !== undefined || flags.variant !== undefined;
}

/** Without either flag, it is the chat as it stands. */
export async function pickTest(chat: Chat, flags: PickFlags): Promise<Picked> {
  if (!picksATest(flags)) return { chat, laterTurns: [] };
  const [{ DEFAULT_CASE, startOf, testsOf }, { mistakesIn }] = await Promise.all([
    import('../testing/cases'),
    import('../testing/mistakes'),
  ]);
  const all = testsOf(chat, flags.variant === undefined ? [] : undefined);
  const tests = named(all, 'variant', flags.variant, ({ variant }) => variant?.name);
  const [test] = named(tests, 'case', flags.case, (one) => one.case?.name ?? DEFAULT_CASE);
  if (flags.case === undefined) return { chat: test!.base, laterTurns: [], test: test!.case ? undefined : test };
  // A mistake in an expectation does not change what is sent.
  const mistake = mistakesIn(test!).find(({ path }) => path[0] === 'cases' && !path.includes('expect'));
  if (mistake) throw new UsageError(`The case "${flags.case}" cannot be used. ${mistake.message}`);
  return { chat: startOf(test!), laterTurns: test!.turns.slice(1), test };
}

function named(
  tests: ChatTest[],
  kind: string,
  wanted: string | undefined,
  nameOf: (test: ChatTest) => string | undefined,
): ChatTest[] {
  const found = tests.filter((test) => wanted === undefined || nameOf(test) === wanted);
  if (found.length > 0) return found;
  const names = [...new Set(tests.flatMap((test) => nameOf(test) ?? []))].map((name) => JSON.stringify(name));
  const list = names.slice(0, MOST_NAMES_SHOWN).join(', ') + (names.length > MOST_NAMES_SHOWN ? ', …' : '');
  throw new UsageError(`There is no ${kind} named ${JSON.stringify(wanted)}. The file has ${list || 'none'}.`);
}
