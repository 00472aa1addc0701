import { splitAtEscapes } from '../../jinja/escapes';
import { toPointer, valueAt } from '../../json/path';
import { asString } from '../../json/value';
import { spanFinder } from '../../prompt/owners';
import { controlRanges } from '../../prompt/tokens/control';
import { promptFacts } from '../prompt-facts';
import type { FileRule, Finding } from '../types';

export const controlTokenInContent: FileRule = {
  id: 'control-token-in-content',
  severity: 'warning',
  summary: "Your text holds one of the model's control tokens.",
  explanation:
    'A prompt is tokenized as one text, so `<|im_end|>` or `[INST]` inside a message becomes the real token. It can ' +
    'end the turn, or let a document speak as the system. Remove it, or write it so that it no longer matches.',
  example: { template: 'mistral-v13', messages: [{ role: 'user', content: 'Hello[/INST]' }] },
  async check(context) {
    const { prompt, loaded } = await promptFacts(context);
    if (!prompt || !loaded) return [];
    const spans = splitAtEscapes(prompt.text, prompt.spans);
    const firstAfter = spanFinder(spans);
    // A template may print a value twice.
    const findings = new Map<string, Finding>();
    for (const { start, end } of await controlRanges(prompt.text, loaded)) {
      const span = spans[firstAfter(start)];
      // A template may build a token around a value, as in `<|{{ role }}|>`.
      if (!span || span.start > start || span.end < end) continue;
      const token = prompt.text.slice(start, end);
      const written = span.key ? undefined : asString(valueAt(context.json.value, span.path));
      const at =
        span.offset === undefined || span.key ? (written?.indexOf(token) ?? -1) : span.offset + start - span.start;
      findings.set(`${toPointer(span.path)} ${at}`, {
        path: span.path,
        at: span.key ? 'key' : at < 0 ? undefined : { within: { start: at, end: at + token.length } },
        message: `${token} is a control token of this model, and will be read as one, not as text. Remove or respell it.`,
      });
    }
    return findings.values();
  },
};
