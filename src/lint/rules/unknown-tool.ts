import { wholeFileOf } from '../../chat/variants';
import { listAt } from '../../endpoints/importer';
import { valueAt } from '../../json/path';
import { isObject, type Json } from '../../json/value';
import { withTool } from '../examples';
import { changeTo, remove, renameTo, safely } from '../fixes';
import { CHOICE_WORDS, ownMentions, toolsInFile } from '../names';
import { toolsByName } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote, quoteAll } from '../wording';

export const unknownTool: Rule = {
  id: 'unknown-tool',
  severity: 'error',
  summary: '`tool_choice`, a handler or an expectation names no tool.',
  explanation:
    'A forced call of a tool that is not offered is refused, and an expected call of one can never happen. A ' +
    'handler for one never runs, which is only a warning.',
  example: withTool({}, { tool_choice: { type: 'function', function: { name: 'wether' } } }),
  *check(context) {
    const { chat, isBase } = context;
    // The chats that extend it may declare the tools, and are checked with what it says of them.
    if (isBase) return;
    const whole = wholeFileOf(context).chat;
    // One set of handlers and expectations may serve variants with different tools, but a request offers only its own.
    const inFile = toolsInFile(whole);
    const offered = chat === whole ? inFile : toolsByName(chat);
    const choice = chat.root.get('tool_choice');
    if (chat.toolChoice?.kind === 'required' && chat.tools.length + chat.hostedTools.length + offered.size === 0) {
      const message = 'A call is required, but there are no tools. Add "tools", or remove "tool_choice".';
      yield { path: ['tool_choice'], message, fixes: [remove(['tool_choice'])] };
    } else if (isObject(choice) && !chat.toolChoice && choice.get('type') !== 'allowed_tools') {
      const word = CHOICE_WORDS.find((one) => one === choice.get('type'));
      const message =
        'This names no tool. Write "auto", "none", "required" or {"type": "function", "function": {"name": …}}.';
      if (!choice.has('function'))
        yield { path: ['tool_choice'], message, fixes: word ? [safely(changeTo(['tool_choice'], word))] : [] };
    }
    for (const { name, path, place } of ownMentions(chat)) {
      const declared = place === 'choice' ? offered : inFile;
      if (declared.has(name) || (place !== 'handler' && place !== 'choice' && place !== 'expect')) continue;
      if (place === 'choice' && chat.hostedTools.some(({ raw }) => offers(raw, name))) continue;
      // A provider's own calls may have names that the file does not show, such as those of an MCP server's tools.
      if (place === 'expect' && chat.hostedTools.length > 0 && !didYouMean(name, declared.keys())) continue;
      const isWord = path.at(-1) === 'tool_choice';
      const guess = didYouMean(name, isWord ? [...CHOICE_WORDS, ...declared.keys()] : declared.keys());
      const advice = isWord
        ? `Use ${quoteAll(CHOICE_WORDS)} or a tool's name.`
        : 'Declare it under "tools", or remove this.';
      const message = `No tool is named ${quote(name)}. ${guessOr(guess, advice)}`;
      if (place === 'handler') {
        const isFree = guess !== undefined && valueAt(chat.root, [...path.slice(0, -1), guess]) === undefined;
        yield { path, at: 'key', severity: 'warning', message, fixes: [isFree ? renameTo(path, guess) : remove(path)] };
      } else {
        yield { path, message, fixes: guess ? [changeTo(path, guess)] : [] };
      }
    }
  },
};

/** A provider's own tool may have a name, or hold several functions as a namespace does. */
function offers(hosted: Json, name: string): boolean {
  return [hosted, ...listAt(hosted, 'tools')].some((tool) => valueAt(tool, ['name']) === name);
}
