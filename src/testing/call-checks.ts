import { readCallPatterns, type CallPattern } from '../chat/expect';
import { isSubset } from '../json/compare';
import { parseValue } from '../json/parse';
import { printSpaced } from '../json/print';
import { isObject, type Json } from '../json/value';
import type { Check, CheckContext, Mismatch } from './check';
import { describeCall, seenCalls, type SeenCall, type Transcript } from './transcript';

export const checkCalls: Check = (wanted, run, context) => {
  const patterns = readCallPatterns(wanted);
  const calls = seenCalls(run);
  if (patterns.length === 0 && calls.length > 0)
    return [{ path: [], message: 'A tool was called.', expected: 'no call', actual: listCalls(run) }];
  const partners = pairUp(patterns, calls, run, context);
  return patterns.flatMap((pattern, i): Mismatch[] => {
    if (partners[i]) return [];
    const message = whyMissing(pattern, calls, run, partners);
    return [{ path: [i], message, expected: describePattern(pattern), actual: listCalls(run, pattern) }];
  });
};

export const checkCallsOnly: Check = (_wanted, run, context) => {
  const patterns = readCallPatterns(context.sibling('calls'));
  const calls = seenCalls(run);
  const expected = new Set(pairUp(patterns, calls, run, context));
  const others = calls.filter((call) => !expected.has(call));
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
    const call = seenCalls(run).find(
      (one) => one.name === pattern.name && (!one.arguments || hasArguments(one, pattern)),
    );
    if (!call) return [];
    const message = `${describeCall(call)} was called, which is forbidden.`;
    return [{ path: [i], message, expected: `no ${describePattern(pattern)}`, actual: listCalls(run) }];
  });

/** Gives each pattern a call of its own that fits it, where there is one. */
function pairUp(
  patterns: CallPattern[],
  calls: SeenCall[],
  run: Transcript,
  { sibling }: CheckContext,
): (SeenCall | undefined)[] {
  const candidates = patterns.map((pattern) => calls.filter((call) => fits(call, pattern, run)));
  return sibling('calls_order') === 'any' ? pairInAnyOrder(candidates) : pairInOrder(candidates, calls);
}

function pairInOrder(candidates: SeenCall[][], calls: SeenCall[]): (SeenCall | undefined)[] {
  const positions = new Map(calls.map((call, i) => [call, i]));
  let previous = -1;
  return candidates.map((fitting) => {
    const call = fitting.find((one) => positions.get(one)! > previous);
    if (call) previous = positions.get(call)!;
    return call;
  });
}

/** A loose pattern may have taken the only call that a strict one fits. It then moves on to another, if it has one. */
function pairInAnyOrder(candidates: SeenCall[][]): (SeenCall | undefined)[] {
  const partners = candidates.map((): SeenCall | undefined => undefined);
  const holders = new Map<SeenCall, number>();
  const findPartner = (pattern: number, tried: Set<SeenCall>): boolean => {
    const isFreed = (call: SeenCall): boolean => !tried.has(call) && findPartner(holders.get(call)!, tried.add(call));
    const call = candidates[pattern]!.find((one) => !holders.has(one)) ?? candidates[pattern]!.find(isFreed);
    if (!call) return false;
    holders.set(call, pattern);
    partners[pattern] = call;
    return true;
  };
  for (const pattern of candidates.keys()) findPartner(pattern, new Set());
  return partners;
}

function fits(call: SeenCall, pattern: CallPattern, run: Transcript): boolean {
  return call.name === pattern.name && isValid(call, run) && hasArguments(call, pattern) && hasResult(call, pattern);
}

function isValid({ own }: SeenCall, { faults }: Transcript): boolean {
  return !own || faults.get(own.ordinal) !== 'invalid';
}

function hasArguments(call: SeenCall, pattern: CallPattern): boolean {
  return pattern.arguments === undefined || isSubset(pattern.arguments, call.arguments);
}

function hasResult({ result }: SeenCall, { result: wanted }: CallPattern): boolean {
  if (wanted === undefined) return true;
  const content = result?.content;
  // A result may be JSON in a text, and a table gives a list even for one row.
  const value = typeof content === 'string' && typeof wanted !== 'string' ? parseValue(content) : content;
  const isOneRow = isObject(wanted) && Array.isArray(value) && value.length === 1;
  return isSubset(wanted, isOneRow ? value[0] : value);
}

function whyMissing(
  pattern: CallPattern,
  calls: SeenCall[],
  run: Transcript,
  partners: (SeenCall | undefined)[],
): string {
  const { name } = pattern;
  const named = calls.filter((call) => call.name === name);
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
  const resultOf = (call: SeenCall): string =>
    failed?.result === undefined ? '' : describeResult(call.result?.content);
  return (
    seenCalls(run)
      .map((call) => describeCall(call) + resultOf(call))
      .join('\n') || 'no call'
  );
}

function describeResult(result: Json | undefined): string {
  return result === undefined ? '' : ` → ${printSpaced(result)}`;
}
