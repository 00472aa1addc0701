// Rendering is synchronous and never re-entered, so one module-level meter serves every render.
import type { Json } from '../json/value';
import { Fault, tooDeep } from './fault';
import type { Variable } from './types';

const MAX_TEXT_LENGTH = 2 ** 25;
const MAX_ITEMS = 2 ** 23;
/** Python's stack gives out at about this many macro calls. */
const MAX_CALL_DEPTH = 200;
const MAX_HEAP_GROWTH = 512 * 2 ** 20;
const BASE_MS = 600;
const MAX_MS = 15_000;
const STEPS_BETWEEN_CHECKS = 1024;
const MS_BETWEEN_AUDITS = 10;

interface Meter {
  variables: ReadonlyMap<string, Variable>;
  startMs: number;
  nextAuditMs: number;
  // These cost a system call each, so they are first read at an audit, which most renders never reach.
  startCpu?: NodeJS.CpuUsage;
  startHeap?: number;
  allowedMs?: number;
}

let meter: Meter | undefined;
let steps = 0;
let callDepth = 0;

export function withinBudget<Result>(variables: ReadonlyMap<string, Variable>, work: () => Result): Result {
  const startMs = performance.now();
  meter = { variables, startMs, nextAuditMs: startMs + MS_BETWEEN_AUDITS };
  callDepth = 0;
  try {
    return work();
  } finally {
    meter = undefined;
  }
}

/** Counts work. Steps only decide how often the clock is read, so a rough count will do. */
export function spend(count: number): void {
  steps += count;
  // Written so that a count of NaN leads to a check, and does not switch the meter off.
  if (!(steps <= STEPS_BETWEEN_CHECKS)) check();
}

export function spendOnText(text: string): void {
  spend(1 + (text.length >> 5));
}

function check(): void {
  steps = 0;
  const now = performance.now();
  if (!meter || now < meter.nextAuditMs) return;
  meter.nextAuditMs = now + MS_BETWEEN_AUDITS;

  const heap = process.memoryUsage().heapUsed;
  if (heap - (meter.startHeap ??= heap) > MAX_HEAP_GROWTH) tooLarge('uses too much memory');

  // The smaller of the two clocks, so that neither a busy machine nor another thread fails a sound template.
  const { user, system } = process.cpuUsage((meter.startCpu ??= process.cpuUsage()));
  const usedMs = Math.min(now - meter.startMs, (user + system) / 1000);
  if (usedMs < BASE_MS || usedMs < (meter.allowedMs ??= allowanceFor(meter.variables))) return;
  const seconds = (meter.allowedMs / 1000).toFixed(1);
  throw new Fault(
    'budget',
    `The template ran for more than ${seconds} s. It loops without end, or is too slow for an input this large.`,
  );
}

/** Real templates scan every message for each tool result, so the allowance grows with the square of a large input. */
function allowanceFor(variables: ReadonlyMap<string, Variable>): number {
  const size = weigh([...variables.values()].map(({ value }) => value)) / 1e6;
  return Math.min(MAX_MS, BASE_MS * Math.max(1, size ** 2));
}

function weigh(value: Json): number {
  let weight = 40;
  if (typeof value === 'string') weight += value.length;
  else if (Array.isArray(value) || value instanceof Map) for (const member of value.values()) weight += weigh(member);
  return weight;
}

export function tooLarge(what: string): never {
  throw new Fault('budget', `The template ${what}. Look for a value that grows without end.`);
}

export function allowText(length: number): void {
  if (length > MAX_TEXT_LENGTH) tooLarge(`builds a text of more than ${MAX_TEXT_LENGTH} characters`);
}

export function allowItems(count: number): void {
  if (count > MAX_ITEMS) tooLarge(`builds a list of more than ${MAX_ITEMS} items`);
}

export function nested<Result>(call: () => Result): Result {
  if (++callDepth > MAX_CALL_DEPTH) throw tooDeep();
  spend(4);
  const result = call();
  callDepth--;
  return result;
}
