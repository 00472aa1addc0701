import { readCallPatterns, type CallPattern } from '../chat/expect';
import type { ToolCall } from '../chat/types';
import { isSubset } from '../json/compare';
import { parseValue } from '../json/parse';
import { printSpaced } from '../json/print';
import { isObject, type Json } from '../json/value';
import type { Check, CheckContext, Mismatch } from './check';
import { describeCall, hostedCalls, type Transcript } from './transcript';

export const checkCalls: Check = (wanted, run, context) => {
  const patterns = readCallPatterns(wanted);
  if (patterns.length === 0 && run.calls.length + hostedCalls(run).length > 0)
    return [{ path: [], message: 'A tool was called.', expected: 'no call', actual: listCalls(run) }];
  const partners = pairUp(patterns, run, context);
  return patterns.flatMap((pattern, i): Mismatch[] => {
    if (partners[i]) return [];
    const message = whyMissing(pattern, run, partners);
    return [{ path: [i], message, expected: describePattern(pattern), actual: listCalls(run, pattern) }];
  });
};

export const checkCallsOnly: Check = (_wanted, run, context) => {
  const patterns = readCallPatterns(context.sibling('calls'));
  const expected = new Set(pairUp(patterns, run, context));
  const others = run.calls.filter((call) => !expected.has(call));
  if (others.length === 0) return [];
  return [
    {
      path: [],
      message: `There was a call that "calls" does not list: ${others.map(describeCall).join(', ')}.`,
      expected: patterns.map(describePattern).join('\n') || 'no call',
      actual: listCalls(run),
    },
  ];
};

export const checkNotCalls: Check = (forbidden, run) =>
  readCallPatterns(forbidden).flatMap((pattern, i): Mismatch[] => {
    // Arguments that cannot be read may have been meant as the forbidden ones.
    const call = [...run.calls, ...hostedCalls(run)].find(
      (one) => one.name === pattern.name && (!one.arguments || hasArguments(one, pattern)),
    );
    if (!call) return [];
    const message = `${describeCall(call)} was called, which is forbidden.`;
    return [{ path: [i], message, expected: `no ${describePattern(pattern)}`, actual: listCalls(run) }];
  });

/** Gives each pattern a call of its own that fits it, where there is one. */
function pairUp(patterns: CallPattern[], run: Transcript, { sibling }: CheckContext): (ToolCall | undefined)[] {
  const candidates = patterns.map((pattern) => run.calls.filter((call) => fits(call, pattern, run)));
  return sibling('calls_order') === 'any' ? pairInAnyOrder(candidates) : pairInOrder(candidates);
}

function pairInOrder(candidates: ToolCall[][]): (ToolCall | undefined)[] {
  let previous = -1;
  return candidates.map((calls) => {
    const call = calls.find(({ ordinal }) => ordinal > previous);
    previous = call?.ordinal ?? previous;
    return call;
  });
}

/** A loose pattern may have taken the only call that a strict one fits. It then moves on to another, if it has one. */
function pairInAnyOrder(candidates: ToolCall[][]): (ToolCall | undefined)[] {
  const partners = candidates.map((): ToolCall | undefined => undefined);
  const holders = new Map<ToolCall, number>();
  const findPartner = (pattern: number, tried: Set<ToolCall>): boolean => {
    const isFreed = (call: ToolCall): boolean => !tried.has(call) && findPartner(holders.get(call)!, tried.add(call));
    const call = candidates[pattern]!.find((one) => !holders.has(one)) ?? candidates[pattern]!.find(isFreed);
    if (!call) return false;
    holders.set(call, pattern);
    partners[pattern] = call;
    return true;
  };
  for (const pattern of candidates.keys()) findPartner(pattern, new Set());
  return partners;
}

function fits(call: ToolCall, pattern: CallPattern, run: Transcript): boolean {
  return call.name === pattern.name && isValid(call, run) && hasArguments(call, pattern) && hasResult(call, pattern);
}

function isValid({ ordinal }: ToolCall, { faults }: Transcript): boolean {
  return faults.get(ordinal) !== 'invalid';
}

function hasArguments(call: Pick<ToolCall, 'arguments'>, pattern: CallPattern): boolean {
  return pattern.arguments === undefined || isSubset(pattern.arguments, call.arguments);
}

function hasResult({ result }: ToolCall, { result: wanted }: CallPattern): boolean {
  if (wanted === undefined) return true;
  const content = result?.content;
  // A result may be JSON in a text, and a table gives a list even for one row.
  const value = typeof content === 'string' && typeof wanted !== 'string' ? parseValue(content) : content;
  const isOneRow = isObject(wanted) && Array.isArray(value) && value.length === 1;
  return isSubset(wanted, isOneRow ? value[0] : value);
}

function whyMissing(pattern: CallPattern, run: Transcript, partners: (ToolCall | undefined)[]): string {
  const { name } = pattern;
  const named = run.calls.filter((call) => call.name === name);
  const valid = named.filter((call) => isValid(call, run));
  const alike = valid.filter((call) => hasArguments(call, pattern));
  const fitting = alike.filter((call) => hasResult(call, pattern));
  if (named.length === 0) return `${name} was not called.`;
  if (valid.length === 0)
    return `${name} was called, but the call was not valid: ${printSpaced(named[0]!.result?.content ?? null)}`;
  if (alike.length === 0) return `${name} was not called with these arguments.`;
  if (fitting.length === 0) return `${name} did not give this result.`;
  const hasSpare = fitting.some((call) => !partners.includes(call));
  return hasSpare ? `${name} was not called in this order.` : `${name} was not called this often.`;
}

function describePattern({ name, arguments: args, result }: CallPattern): string {
  return `${name}(${args === undefined ? '…' : printSpaced(args)})${describeResult(result)}`;
}

/** With their results, if the pattern that failed is about one. */
function listCalls(run: Transcript, failed?: CallPattern): string {
  const resultOf = (call: ToolCall): string =>
    failed?.result === undefined ? '' : describeResult(call.result?.content);
  const own = run.calls.map((call) => describeCall(call) + resultOf(call));
  return [...own, ...hostedCalls(run).map(describeCall)].join('\n') || 'no call';
}

function describeResult(result: Json | undefined): string {
  return result === undefined ? '' : ` → ${printSpaced(result)}`;
}
