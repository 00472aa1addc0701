import { testAt } from '../common/sticky';
import { printJson } from '../json/print';
import { isObject, type Json } from '../json/value';
import { findSecretShapes, type FoundSecret } from './secret-shapes';
import { isDistinctive, isWordOrNumber, secretsInEnvironment, type Secret } from './secrets';

export const MASKED = '***';

/**
 * Where a text comes from, which decides how much of it may be a secret.
 *
 * - `reply`: a model wrote it, and a model knows none of our secrets. Only a distinctive one is masked, which the
 *   server must have repeated. A key such as `12345` is there by chance.
 * - `data`: a tool's result or a request. Well-known shapes are masked too, and short secrets as whole words. One that
 *   is a plain word or number is masked only after a word such as "password".
 * - `error`: an error or a log, where secrets most often slip out and nobody computes with the text. Every secret is
 *   masked as a whole word, and so is the value in `password=…`.
 */
export type TextKind = 'reply' | 'data' | 'error';

export interface Masked<Value> {
  /** The very value that was given, if it held no secret. */
  value: Value;
  /** What was masked, each once, for `describeMasked`. */
  labels: string[];
}

/** A shorter value cannot be told from ordinary text. */
const SHORTEST_SECRET = 4;

/** A regular expression cannot hold a very long literal, so such a secret is looked for in pieces. */
const PIECES = /[^]{1,4000}/g;

/** What people give a server that wants no key. */
const NO_KEY = /^(?:none|null|true|false|empty|dummy|test|local|ollama|lm-?studio|vllm|not[-_ ]needed)$/i;

const AFTER_LABEL = /(?<=(?:key|token|secret|pass(?:word|wd)?|pwd|\bpin|bearer)(?: is| was)?[\s"'\\:=]{1,6})/iy;
const WORD_STARTS = /(?<![\p{L}\d]|\d[.,])|(?<=\\[nrt]|%[\dA-F]{2}|\p{Lo})/uy;
const WORD_ENDS = /(?![\p{L}\d]|[.,]\d)|(?=\p{Lo})/uy;

/** Takes secrets out of text and JSON, and says which it found. Make one for many texts, since that compiles a pattern. */
export class Mask {
  /** Each way that a secret may be written, with that secret. */
  private readonly secrets = new Map<string, Secret>();
  private readonly pattern: RegExp | undefined;
  readonly spellings: readonly string[];

  constructor(
    secrets: Iterable<Secret>,
    private readonly kind: TextKind,
  ) {
    for (const { value: whole, label } of secrets) {
      // Logs come a line at a time.
      for (const part of new Set([
        ...(whole.match(PIECES) ?? []),
        ...whole.split('\n').flatMap((line) => line.match(PIECES) ?? []),
      ])) {
        const value = part.trim().toWellFormed();
        if (value.length < SHORTEST_SECRET || NO_KEY.test(value) || (kind === 'reply' && !isDistinctive(value)))
          continue;
        for (const spelling of spellingsOf(value))
          if (!this.secrets.has(spelling)) this.secrets.set(spelling, { value, label });
      }
    }
    // The longest come first, since one may hold another.
    this.spellings = [...this.secrets.keys()].sort((a, b) => b.length - a.length);
    const literals = this.spellings.map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = literals.length > 0 ? new RegExp(literals.join('|'), 'g') : undefined;
  }

  /** Where the secrets are, in order and without overlaps. `key` is the JSON key whose value the text is. */
  find(text: string, key = ''): FoundSecret[] {
    const found = this.findKnown(text, key);
    if (this.kind === 'reply') return found;
    const shapes = findSecretShapes(text, { isError: this.kind === 'error' || key === 'error' });
    return shapes.length === 0 ? found : joinOverlaps([...found, ...shapes]);
  }

  text(text: string): Masked<string> {
    const labels = new Set<string>();
    return { value: this.replace(text, '', labels), labels: [...labels] };
  }

  /** Masks inside strings and keys, so that the result is still JSON. A number is masked only if all of it is a secret. */
  json(whole: Json): Masked<Json> {
    const labels = new Set<string>();
    // A large result repeats the same few keys.
    const maskedKeys = new Map<string, string>();
    const maskKey = (key: string): string => {
      if (!maskedKeys.has(key)) maskedKeys.set(key, this.replace(key, '', labels));
      return maskedKeys.get(key)!;
    };
    const visit = (value: Json, key: string): Json => {
      if (typeof value === 'string') return this.replace(value, key, labels);
      if (value === null || typeof value === 'boolean') return value;
      if (Array.isArray(value)) {
        const items = value.map((item) => visit(item, key));
        return items.some((item, i) => item !== value[i]) ? items : value;
      }
      if (isObject(value)) {
        let changes: Map<string, Json> | undefined;
        for (const [name, member] of value) {
          const masked = visit(member, name);
          if (masked !== member || maskKey(name) !== name) (changes ??= new Map()).set(name, masked);
        }
        if (!changes) return value;
        const members = new Map<string, Json>();
        for (const [name, member] of value) {
          let maskedName = maskKey(name);
          // Two keys that are both secrets must not become one.
          while (maskedName !== name && (members.has(maskedName) || value.has(maskedName))) maskedName += '*';
          members.set(maskedName, changes.get(name) ?? member);
        }
        return members;
      }
      const digits = this.pattern ? printJson(value) : '';
      return this.secrets.has(digits) && this.replace(digits, key, labels) === MASKED ? MASKED : value;
    };
    return { value: visit(whole, ''), labels: [...labels] };
  }

  private replace(text: string, key: string, labels: Set<string>): string {
    let masked = '';
    let from = 0;
    for (const { start, end, label } of this.find(text, key)) {
      masked += text.slice(from, start) + MASKED;
      from = end;
      labels.add(label);
    }
    return from === 0 ? text : masked + text.slice(from);
  }

  private findKnown(text: string, key: string): FoundSecret[] {
    const { pattern } = this;
    const found: FoundSecret[] = [];
    if (!pattern) return found;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { value, label } = this.secrets.get(match[0])!;
      const [start, end] = [match.index, pattern.lastIndex];
      const isWholeWord = testAt(WORD_STARTS, text, start) && testAt(WORD_ENDS, text, end);
      const needsLabel = this.kind === 'data' && isWordOrNumber(value);
      const hasLabel = (): boolean =>
        start === 0 ? testAt(AFTER_LABEL, `${key}:`, key.length + 1) : testAt(AFTER_LABEL, text, start);
      if (isDistinctive(value) || (isWholeWord && (!needsLabel || hasLabel()))) found.push({ start, end, label });
      // Another secret may start inside what was passed over.
      else pattern.lastIndex = start + 1;
    }
    return found;
  }
}

/** For a request or a verdict that goes into a recording. A prompt may quote any secret of the environment, and users commit the file. */
export function maskForRecording(keys: readonly string[] = []): Mask {
  const given = keys.map((value) => ({ value, label: "the endpoint's key" }));
  return new Mask([...given, ...secretsInEnvironment(process.env, [])], 'data');
}

/** A sentence for the user, such as `Masked as *** in the result: DATABASE_URL, an API key.` */
export function describeMasked(labels: Iterable<string>, where: string): string {
  return `Masked as ${MASKED} in ${where}: ${[...new Set(labels)].join(', ')}.`;
}

/** A secret as it is, and as JSON, Python, a URL or Base64 would write it. */
function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inAscii = inJson.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
  const inBase64 = isDistinctive(secret) ? base64Spellings(secret) : [];
  return [secret, inJson, inJson.replaceAll('/', '\\/'), inAscii, encodeURIComponent(secret), inForm, ...inBase64];
}

/** Base64 takes three bytes at a time, so what comes before a secret shifts it in one of three ways. */
function base64Spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const inside = [0, 1, 2].map((skipped) =>
    bytes.toString('base64', skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
  return [bytes.toString('base64'), ...inside].filter((spelling) => spelling.length >= 12);
}

function joinOverlaps(found: FoundSecret[]): FoundSecret[] {
  const joined: FoundSecret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else joined.push(secret);
  }
  return joined;
}
