// GBNF is the grammar notation of llama.cpp: https://github.com/ggml-org/llama.cpp/blob/master/grammars/README.md

/** Collects the rules of one grammar. */
export class Rules {
  private readonly bodies = new Map<string, string>();

  /** A name for a rule whose body comes later, so that the rule can refer to itself. */
  reserve(stem: string): string {
    const name = `${stem}-${this.bodies.size}`;
    this.bodies.set(name, '');
    return name;
  }

  /** Gives the name back, to be used in other rules. */
  define(name: string, body: string): string {
    this.bodies.set(name, body);
    return name;
  }

  add(stem: string, body: string): string {
    return this.define(this.reserve(stem), body);
  }

  print(root: string): string {
    return [['root', root], ...this.bodies].map(([name, body]) => `${name} ::= ${body}`).join('\n');
  }
}

/** Matches exactly this text. */
export function literal(text: string): string {
  return `"${text.replace(/["\\\p{Cc}]/gu, escaped)}"`;
}

/** Matches any one character but these. */
export function noneOf(characters: string): string {
  return `[^${characters.replace(/[\\\]^\p{Cc}-]/gu, escaped)}]`;
}

export function anyOf(options: readonly string[]): string {
  return options.length === 1 ? options[0]! : `(${options.join(' | ')})`;
}

/** llama.cpp refuses a grammar that repeats something thousands of times, so a larger bound is left open. */
const MOST_REPEATS = 500;

export function repeated(item: string, least = 0, most = Infinity): string {
  const from = Math.min(least, MOST_REPEATS);
  return `${item}{${from},${most > MOST_REPEATS ? '' : Math.max(from, most)}}`;
}

/** Matches the whole numbers from `least` to `most`, which are not negative, with no leading zeros. */
export function wholeNumbers(least: number, most: number): string {
  const options: string[] = [];
  for (let start = least; start <= most;) {
    // The longest run from `start` whose numbers differ in one digit, and take any digits after that one.
    let [step, free] = [1, 0];
    while (start > 0 && start % (step * 10) === 0 && start + step * 10 - 1 <= most)
      [step, free] = [step * 10, free + 1];
    const [head, first] = [Math.floor(start / step / 10), Math.floor(start / step) % 10];
    const last = Math.min(9, first + Math.floor((most - start + 1) / step) - 1);
    options.push(
      [head > 0 && `"${head}"`, `[${first}-${last}]`, free > 0 && `[0-9]{${free}}`].filter(Boolean).join(' '),
    );
    start += (last - first + 1) * step;
  }
  return `(${options.join(' | ')})`;
}

function escaped(character: string): string {
  if (character === '"' || character === '\\') return `\\${character}`;
  return character === '\n' ? '\\n' : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
