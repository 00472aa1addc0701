import type { Tool } from '../chat/types';
import type { StrictLimits } from '../profiles/limits';
import { strictFormat } from './schemas';
import type { LintContext } from './types';

/** The tools, and the answer's format, that are under the endpoint's strict rules, if any are. */
export function strictTools({
  chat,
  limits,
}: LintContext): { vendor: string; strict: StrictLimits; tools: Tool[] } | undefined {
  if (!limits?.strict) return undefined;
  const isStrict = ({ definition }: Tool): boolean =>
    (limits.cohereRequest ? chat.root.get('strict_tools') : definition.get('strict')) === true;
  const tools = [...chat.tools.filter(isStrict), ...(limits.cohereRequest ? [] : strictFormat(chat))];
  return tools.length > 0 ? { vendor: limits.vendor, strict: limits.strict, tools } : undefined;
}

/** Whatever the endpoint holds to its rules for a tool's parameters, strict or not. */
export function toolsAndFormat({ chat, limits }: LintContext): Tool[] {
  return limits?.formatAsTool ? [...chat.tools, ...strictFormat(chat)] : chat.tools;
}
