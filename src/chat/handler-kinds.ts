import { asObject, type Json } from '../json/value';

const BUILT_IN = ['mock', 'table', 'search'] as const;
export const HANDLER_KINDS = [...BUILT_IN, 'function', 'command', 'http', 'mcp'] as const;
export type HandlerKind = (typeof HANDLER_KINDS)[number];

/** The kinds that a handler names, in the order written. A sound one names exactly one, and `null` reads as absent. */
export function kindsOf(handler: Json | undefined): HandlerKind[] {
  const members = [...(asObject(handler) ?? [])];
  return members.flatMap(([key, value]) => HANDLER_KINDS.filter((kind) => kind === key && value !== null));
}

/** Whether it reaches outside Chatfile. */
export function hasEffects(handler: Json | undefined): boolean {
  return kindsOf(handler).some((kind) => !BUILT_IN.some((harmless) => harmless === kind));
}
