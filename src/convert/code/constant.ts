import type { Json } from '../../json/value';
import { Unconvertible } from '../types';
import { readScript } from './script';

/** The value of a top-level variable, if the source leaves no doubt about it. Nothing is run. */
export function constantIn(text: string, name: string): Json | undefined {
  try {
    const { found, statements, placeholders, budget } = readScript(text);
    const variable = found.findLast((one) => one.name === name);
    if (!variable) return undefined;
    const used = new Set([variable.statement]);
    for (const { needs } of used) for (const statement of needs) used.add(statement);
    // An indented statement may be in a condition or a loop, which are not followed.
    const isCertain = [...used].every(
      ({ start, end, hasUnknownEffect }) =>
        !hasUnknownEffect &&
        !/^\s|\b(?:if|else|for|while)\b/.test(text.slice(text.lastIndexOf('\n', start) + 1, start)) &&
        !placeholders.some(({ code }) => code.start >= start && code.end <= end),
    );
    // The name may be given another value that is not known, or a loop may change each of the list's entries.
    const word = name.replace(/\W/g, '.');
    const changing = new RegExp(String.raw`^${word}\s*=|\bfor\b.*\b(?:in|of) ${word}\b|\b${word}\.forEach\(`, 'm');
    const later = statements.filter((one) => one.start > variable.statement.start && !used.has(one));
    return isCertain && !later.some(({ start, end }) => changing.test(text.slice(start, end)))
      ? budget.known(variable.value)
      : undefined;
  } catch (error) {
    if (error instanceof Unconvertible) return undefined;
    throw error;
  }
}
