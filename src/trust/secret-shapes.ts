// Secrets that can be told by their look alone, such as those that a handler loads from a `.env` file of its own.
import { testAt } from '../common/sticky';

/** Where a secret is in a text. */
export interface FoundSecret {
  start: number;
  end: number;
  /** What to call it in a message, such as a variable's name. Never the secret itself. */
  label: string;
}

/** Publishable keys, such as Stripe's `pk_`, are meant to be seen and are left out. */
const VENDOR_KEY = [
  /sk-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}/, // Stripe
  /AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{28}/, // Google
  /A[KS]IA[A-Z2-7]{16}\b/, // AWS
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}/, // GitHub, GitLab
  /xox[abeprs]-\d[\w-]{20,}|xapp-\d[\w-]{20,}/, // Slack
  /(?:hf|gsk|npm|shpat)_[A-Za-z\d]{30,}|(?:xai|pplx)-[A-Za-z\d]{40,}/, // Hugging Face, Groq, npm, Shopify, xAI, Perplexity
  /SG\.[\w-]{22}\.[\w-]{43}/, // SendGrid
]
  .map(({ source }) => source)
  .join('|');

const STARTS_WITH_VENDOR_KEY = new RegExp(`^(?:${VENDOR_KEY})`);

/** What documentation writes where a secret would go. */
const STAND_IN = /xxxxxx|your|example|placeholder|redacted/i;
const STAND_IN_PASSWORD = /^(?:pass(?:word|wd)?|pwd?|secret|none|null|[*x.]+|[$%<{[].*[>}\]%]|\$[A-Z_]+|%s)$/i;

interface Shape {
  label: string;
  /** Its only group is the secret, and ends the match. */
  pattern: RegExp;
  isReal: (secret: string) => boolean;
}

const URL_PASSWORD: Shape = {
  label: 'a password in a URL',
  // Digits and then a separator are a port, followed by the next cell of a table.
  pattern: /:\\?\/\\?\/[^\s/:@"'<>?#[]{0,200}:(?!\d+[,;|)])([^\s/"<>?\\]{1,300})(?=@[\w[/])/g,
  isReal: isRealPassword,
};

const PASSWORD_SETTING: Shape = {
  label: 'a password',
  pattern: /(?:password|passwd|[; ]pwd)(?:=["']?|["']: ?["'])([^\s"'&;,\\)]{1,300})/gi,
  isReal: isRealPassword,
};

const IN_ANY_TEXT: Shape[] = [
  {
    label: 'an API key',
    pattern: new RegExp(`(${VENDOR_KEY})`, 'g'),
    isReal: (key) => !STAND_IN.test(key) && (!key.startsWith('sk-') || looksRandom(key)),
  },
  URL_PASSWORD,
  {
    label: 'a private key',
    pattern: /PRIVATE KEY-----(?:\\[rn]|\s){0,9}([A-Za-z\d+/]{40}[A-Za-z\d+/=\s\\]{0,9000})/g,
    isReal: () => true,
  },
  {
    label: 'a token',
    pattern:
      /(?:Bearer |Authorization\W{1,6}Basic |[?&](?:api_?[kK]ey|access_token|client_secret)=|hooks\.slack\.com\/services\/)([\w.~+/=%-]{16,9000})/g,
    isReal: (token) => !STAND_IN.test(token) && /\d|[a-z][A-Z].*[a-z][A-Z].*=/.test(token),
  },
];

/** A tool may return a new password or a session's token on purpose, for the model to pass on. An error never does. */
const IN_ERRORS: Shape[] = [
  ...IN_ANY_TEXT,
  PASSWORD_SETTING,
  { label: 'a token', pattern: /(?<![\w-])(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,9000}\.[\w-]{8,2000})/g, isReal: () => true },
  {
    label: 'an API key',
    pattern:
      /(?:(?:api|secret|access)[_ -]?key|secret|(?:access|auth|api)[_-]?token)["']?(?:=|: ?)["']?([\w+/=.-]{16,9000})/gi,
    isReal: (key) => !STAND_IN.test(key) && looksRandom(key),
  },
];

/** A key's prefix turns up by chance inside words and Base64. An escape such as \n is no part of a word. */
const AFTER_WORD = /(?<=[\w+-])(?<!\\[nrt]|%[\dA-F]{2})/y;

/** No shape fits in less than `a://:b@c`. Most strings of a large result are skipped for that. */
const SHORTEST_MATCH = 8;

export function findSecretShapes(text: string, { isError }: { isError: boolean }): FoundSecret[] {
  const found: FoundSecret[] = [];
  if (text.length < SHORTEST_MATCH) return found;
  for (const shape of isError ? IN_ERRORS : IN_ANY_TEXT) addMatches(text, shape, found);
  return found;
}

/** The passwords in a URL or in a connection string such as `Server=db;Password=…`. */
export function passwordsIn(text: string): string[] {
  const found: FoundSecret[] = [];
  for (const shape of [URL_PASSWORD, PASSWORD_SETTING]) addMatches(text, shape, found);
  return found.map(({ start, end }) => text.slice(start, end));
}

export function startsWithVendorKey(word: string): boolean {
  return STARTS_WITH_VENDOR_KEY.test(word);
}

export function isStandIn(word: string): boolean {
  return STAND_IN.test(word);
}

/** Words, hashes and UUIDs seldom change from small letters to capitals. */
export function isMixedCase(word: string): boolean {
  return /\d/.test(word) && word.split(/[a-z]\d*[A-Z]/, 4).length > 3;
}

/** Whether it looks generated, as opposed to words joined by hyphens. */
export function looksRandom(word: string): boolean {
  return isMixedCase(word) || /[A-Za-z\d]{16}/.test(word);
}

function isRealPassword(password: string): boolean {
  return !STAND_IN_PASSWORD.test(password) && !STAND_IN.test(password);
}

function addMatches(text: string, { label, pattern, isReal }: Shape, found: FoundSecret[]): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const secret = match[1]!;
    const end = pattern.lastIndex;
    const isInsideWord = secret === match[0] && testAt(AFTER_WORD, text, match.index);
    if (!isInsideWord && isReal(secret)) found.push({ start: end - secret.length, end, label });
  }
}
