import type { Tool } from '../chat/types';
import { memoize } from '../common/memo';
import type { JsonObject } from '../json/value';
import type { Limits } from '../profiles/limits';
import { expectationsOf } from './placed';
import { schemaPlaces } from './schemas';
import type { Found, LintContext, Rule } from './types';

/** What was found in one tool, and all else that it depended on. */
interface Verdict {
  limits: Limits | undefined;
  isStrict: boolean;
  /** A finding's path holds the tool's position. */
  position: string | number | undefined;
  found: Found[];
}

/** A few for each tool, since variants and chats may send it to different endpoints. */
const MAX_VERDICTS = 16;

const verdictsOf = memoize<JsonObject, Verdict[]>(() => []);

/**
 * Applies the rules that read schemas. They are most of a check, and many chats may share the same tools, so a chat
 * that shares files has each tool checked only if no earlier chat had.
 */
export function checkSchemas(context: LintContext, rules: readonly Rule[]): Found[] {
  const { chat, limits, loaded } = context;
  if (loaded.sources.length === 1) return check(context, rules);
  const isStrict = chat.root.get('strict_tools') === true;
  const earlierVerdict = ({ definition, path }: Tool): Verdict | undefined =>
    verdictsOf(definition).find(
      (one) => one.limits === limits && one.isStrict === isStrict && one.position === path[1],
    );

  const found: Found[] = [];
  const unchecked: Tool[] = [];
  for (const tool of chat.tools) {
    const verdict = earlierVerdict(tool);
    if (verdict) verdict.found.forEach((one) => found.push(one));
    else unchecked.push(tool);
  }
  const fresh = check({ ...context, chat: { ...chat, tools: unchecked } }, rules);
  const verdicts = new Map<string, Verdict>();
  for (const { definition, path } of unchecked) {
    const verdict = { limits, isStrict, position: path[1], found: [] };
    verdicts.set(String(path[1]), verdict);
    if (verdictsOf(definition).push(verdict) > MAX_VERDICTS) verdictsOf(definition).shift();
  }
  for (const one of fresh) {
    const [key, position] = one.finding.path;
    if (key === 'tools') verdicts.get(String(position))?.found.push(one);
  }
  return found.concat(fresh);
}

function check(context: LintContext, rules: readonly Rule[]): Found[] {
  const found: Found[] = [];
  const { chat } = context;
  if (chat.tools.length + schemaPlaces(chat).length + expectationsOf(chat).length === 0) return found;
  for (const rule of rules) {
    if (rule.reads === 'schemas') for (const finding of rule.check(context)) found.push({ rule, finding });
  }
  return found;
}
