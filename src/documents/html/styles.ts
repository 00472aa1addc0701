export type Attributes = Record<string, string>;

/** `absent`: the element takes no room. `blank`: it does, but its text is invisible or struck out. */
type Hiding = 'absent' | 'blank' | undefined;

const HIDINGS = [
  { property: 'display', value: /^none/, hiding: 'absent' },
  { property: 'visibility', value: /^(hidden|collapse)/, hiding: 'blank' },
  { property: 'text-decoration', value: /line-through/, hiding: 'blank' },
] as const;

/** Whether a rule hides what it applies to. Of several that apply, the one with the highest rank decides. */
interface Verdict {
  hides: boolean;
  rank: number;
}

/**
 * Tells how an element's own style, or a rule for just its class or id, hides it. Other selectors are not matched, so
 * an element that such a rule might show again, as an open tab is, counts as shown.
 */
export function hidingStyles(sheet: string): (tag: string, attributes: Attributes) => Hiding {
  const verdicts = new Map<string, Verdict>();
  const keep = (key: string, verdict: Verdict): void => {
    if (verdict.rank >= (verdicts.get(key)?.rank ?? 0)) verdicts.set(key, verdict);
  };
  rulesOf(sheet).forEach(({ selectors, declarations, isConditional }, order, rules) => {
    for (const { property, value } of HIDINGS) {
      const written = declarations.get(property);
      if (written === undefined) continue;
      const hides = value.test(written);
      for (const selector of selectors) {
        if (!isConditional && /^\w*[.#][\w-]+$/.test(selector)) {
          const weight = written.includes('!important') ? 2 : Number(selector.includes('#'));
          keep(`${property} ${selector}`, { hides, rank: weight * rules.length + order });
        } else if (!hides) {
          const names =
            selector
              .split(/[\s>+~]/)
              .at(-1)!
              .match(/[.#](?:\\.|[\w-])+/g) ?? [];
          for (const name of names) keep(`${property} ${name.replaceAll('\\', '')}`, { hides, rank: Infinity });
        }
      }
    }
  });
  return (tag, { style = '', class: classes = '', id }) => {
    const own = declarationsOf(style);
    const names = [...classes.split(/\s+/).map((name) => `.${name}`), `#${id}`];
    return HIDINGS.find(({ property, value }) => {
      if (own.has(property)) return value.test(own.get(property)!);
      const applying = names
        .flatMap((name) => [name, tag + name])
        .flatMap((one) => verdicts.get(`${property} ${one}`) ?? []);
      return applying.sort((a, b) => b.rank - a.rank)[0]?.hides;
    })?.hiding;
  };
}

interface Rule {
  selectors: string[];
  declarations: Map<string, string>;
  /** It stands inside another block, such as `@media`. */
  isConditional: boolean;
}

function rulesOf(sheet: string): Rule[] {
  const rules: Rule[] = [];
  const blocks: string[] = [];
  for (const [, text, brace] of sheet.replace(/\/\*[^]*?(?:\*\/|$)|<!--|-->/g, '').matchAll(/([^{}]*)([{}]|$)/g)) {
    // What comes before a semicolon is a statement of its own, such as `@import`.
    if (brace === '{') blocks.push(text!.split(';').at(-1)!);
    if (brace !== '}' || blocks.length === 0) continue;
    const selectors = blocks.pop()!.split(',');
    rules.push({
      selectors: selectors.map((one) => one.trim()),
      declarations: declarationsOf(text!),
      isConditional: blocks.length > 0,
    });
  }
  return rules;
}

function declarationsOf(style: string): Map<string, string> {
  return new Map(
    style.split(';').map((declaration) => {
      const [property = '', value = ''] = declaration.toLowerCase().split(':');
      return [property.trim().replace('text-decoration-line', 'text-decoration'), value.trim()];
    }),
  );
}
