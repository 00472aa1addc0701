// Which of the values that we hold are secrets: those of variables, headers and query parameters.
import { unescape } from 'node:querystring';
import { isKeyVariable } from './environment';
import { looksRandom, passwordsIn } from './secret-shapes';

export interface Secret {
  value: string;
  /** What to call it in a message, such as the variable's name. */
  label: string;
}

// These are tried on a name in small letters, with its words joined by `_`.
const ENDS_AS_SECRET =
  /(?:(?:api|secret|access|private|master)_?key|secret|token|passw(?:or)?d|passphrase|authorization|(?:^|_)pass|_pwd)(?:_?\d+)?$/;
const HOLDS_SECRET_WORD = /(?:^|_)(?:(?:api)?keys?|secrets?|token|password|auth|credentials?|cookie|pat)(?:_|$)/;
const SAYS_OTHERWISE =
  /(?:^|_)(?:public|publishable)_|(?:^|_)(?:sort|partition|cache|project|object|idempotency|page|[be]os|pad|stop)_(?:key|token)$|_(?:id|file|path|dir|sock|url|uri|host|domain|endpoint|name|user|username|email|type|method|mode|header|prefix|region|version|provider)$/;

/** `GOOGLE_APPLICATION_CREDENTIALS` and `SSH_KEY` say where a secret is kept, and are none themselves. */
const PATH = /^(?:(?:~|\.{1,2})\/|\/[a-z._-]+\/|\/Users\/|[A-Za-z]:\\)/;
const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;

/** Whether the name of a variable, a header or a query parameter says that this value of it is a secret. */
export function isSecret(name: string, value: string): boolean {
  const words = wordsOf(name);
  if (SAYS_OTHERWISE.test(words) || PATH.test(value)) return false;
  // `STRIPE_KEY` and `DEFAULT_KEY` are told apart only by their values.
  return ENDS_AS_SECRET.test(words) || (HOLDS_SECRET_WORD.test(words) && isDistinctive(value));
}

/** Whether a text that holds this value almost surely got it from the secret, and not by chance. */
export function isDistinctive(value: string): boolean {
  return value.length >= 16 || (value.length >= 8 && !isWordOrNumber(value));
}

export function isWordOrNumber(value: string): boolean {
  return /^(?:\p{Lu}?\p{Ll}+|\p{Lu}+|[\d.:-]+)$/u.test(value);
}

/** The secrets among headers, query parameters or variables. Of a URL, only the password and secret parameters count. */
export function secretsAmong(named: Iterable<readonly [name: string, value: string | undefined]>): Secret[] {
  return [...named].flatMap(([label, value = '']) => {
    const whole = isSecret(label, value) ? [value.replace(AUTH_SCHEME, '')] : [];
    const parameters = [...(URL.parse(value)?.searchParams ?? [])].filter((parameter) => isSecret(...parameter));
    const passwords = passwordsIn(value).flatMap((password) => [password, unescape(password)]);
    return [...whole, ...passwords, ...parameters.map(([, secret]) => secret)].map((value) => ({ label, value }));
  });
}

/** `keyVariables` hold endpoints' keys, whatever they are called. */
export function secretsInEnvironment(env: NodeJS.ProcessEnv, keyVariables: readonly string[]): Secret[] {
  const variables = Object.entries(env);
  const keys = variables.filter(([name]) => isKeyVariable(name, keyVariables));
  return [...keys.map(([label, value = '']) => ({ label, value })), ...secretsAmong(variables)];
}

/** For a variable that a handler sends, such as the `BOT` of `/bot${env:BOT}/send`, whose name says nothing either way. */
export function looksLikeToken(name: string, value: string): boolean {
  return !SAYS_OTHERWISE.test(wordsOf(name)) && !PATH.test(value) && /\d/.test(value) && looksRandom(value);
}

function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, '_').toLowerCase();
}
