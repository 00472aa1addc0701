import { parse } from 'shell-quote';
import { parseValue } from '../../json/parse';
import type { Json } from '../../json/value';
import { BUILT_IN, profileAt } from '../../profiles/profiles';
import { readLiteral } from '../code/literal';
import { quoted } from '../notes';
import { Unconvertible, type Notes } from '../types';

const DATA_FLAG = /^(?:-d|--data(?:-raw|-binary|-ascii)?|--json)(?:=|$|(?<=^-d))/;
const WRITTEN_BODY = /\s(?:-d|--data[\w-]*|--json)[\s=\\]*\$?['"‘’“”]?\s*(?=[{｛])/;
/** What comes after the body's first brace is the user's text, and tells nothing about the shell. */
const BEFORE_BODY = /^(?:\$\{|[^{｛])*/;
const HEREDOC = /<<-?\s*['"]?\w+['"]?[^\n]*\n/;
const CREDENTIAL = /key|auth|token|secret|cookie/i;
/** Chatfile sends these itself. */
const USUAL_HEADERS = ['content-type', 'accept', ...BUILT_IN.flatMap(({ headers }) => Object.keys(headers ?? {}))];

/** The body of the command at `start`, and the built-in endpoint and route that it goes to. Nothing else of it is kept. */
export function readCurl(
  text: string,
  start: number,
  notes: Notes,
): { body: Json; endpoint: string | undefined; route: string | undefined } {
  const command = text.slice(start);
  const variables = new Set<string>();
  const words = wordsOf(command, variables);
  if (text.slice(0, start).replace(/```\w*|[\s$]/g, '')) notes.add('The text before the curl command was skipped.');
  if (/\n\s*curl\s/.test(command)) notes.add('Only the first curl command was read.');

  const headers = words.flatMap(
    (word, i) => (/^(?:-H|--header)$/.test(words[i - 1] ?? '') && /^[\w-]+(?=:)/.exec(word)) || [],
  );
  const url = URL.parse(words.find((word) => /^https?:/.test(word)) ?? '');
  const hasKey = headers.some((name) => CREDENTIAL.test(name)) || CREDENTIAL.test(url?.search ?? '');
  if (hasKey || url?.password || words.some((word) => /^(?:-u|--user|--oauth2-bearer)$/.test(word)))
    notes.add('The key was left behind.');
  const others = headers.filter((name) => !CREDENTIAL.test(name) && !USUAL_HEADERS.includes(name.toLowerCase()));
  if (others.length > 0) notes.add(`These headers were left out: ${quoted(others)}.`);

  const endpoint = url ? profileAt(url)?.name : undefined;
  if (!endpoint)
    notes.add(`The address${url ? ` ${url.origin}` : ''} was left out. Define an endpoint for it, and name that.`);
  const data = dataIn(words) ?? '';
  const unexpanded = [...variables].filter((variable) => data.includes(variable));
  if (unexpanded.length > 0) notes.add(`These shell variables came in as their names: ${quoted(unexpanded)}.`);
  return { body: bodyOf(text, start, data), endpoint, route: url?.pathname };
}

function dataIn(words: string[]): string | undefined {
  const flag = words.findIndex((word) => DATA_FLAG.test(word));
  return flag < 0 ? undefined : words[flag]!.replace(DATA_FLAG, '') || words[flag + 1];
}

function bodyOf(text: string, start: number, data: string): Json {
  const sent = parseValue(data);
  if (sent !== undefined) return sent;
  // Web pages curl the quotes, and people leave an apostrophe unescaped: the body is then read where it stands.
  const opening = (data === '@-' ? HEREDOC : WRITTEN_BODY).exec(text.slice(start));
  if (opening) return readLiteral(text, start + opening.index + opening[0].length).value;
  const fault = data.startsWith('@') ? 'takes its body from a file. Convert that file.' : 'has no JSON body.';
  throw new Unconvertible(`This curl command ${fault}`, start);
}

/** A variable stands for itself, and is added to `variables`. */
function wordsOf(command: string, variables: Set<string>): string[] {
  const head = BEFORE_BODY.exec(command)![0];
  // A line goes on after \ in a Unix shell, ^ in cmd and ` in PowerShell. Browsers also escape with ^ for cmd.
  const joined = command.slice(0, HEREDOC.exec(head)?.index).replace(/[\\^`][ \t]*\r?\n/g, ' ');
  const plain = /\s\^"/.test(head) ? joined.replace(/\^([^])/g, '$1') : joined;
  const spell = (name: string): string => {
    if (name) variables.add(`$${name}`);
    return `$${name}`;
  };
  try {
    return parse(plain, spell).flatMap((word) => {
      return typeof word === 'string' ? word : 'pattern' in word ? word.pattern : [];
    });
  } catch {
    return plain.split(/\s+/);
  }
}
