import { asObject, type Json } from '../json/value';
import type { Chat } from './types';

const BUILT_IN = ['mock', 'table', 'search'] as const;
export const HANDLER_KINDS = [...BUILT_IN, 'function', 'command', 'http', 'mcp'] as const;
export type HandlerKind = (typeof HANDLER_KINDS)[number];

/** What runs a tool, and its key under `handlers`: the tool's own entry, or `*` if the tool is declared. */
export function handlerFor({ root, tools }: Chat, tool: string): { key: string; spec: Json } | undefined {
  const handlers = asObject(root.get('handlers'));
  const hasOwn = tool !== '*' && handlers?.has(tool);
  if (!hasOwn && !tools.some(({ name }) => name === tool)) return undefined;
  const key = hasOwn ? tool : '*';
  const spec = handlers?.get(key);
  return spec === undefined ? undefined : { key, spec };
}

/** The kinds that a handler names, in the order written. A sound one names exactly one, and `null` reads as absent. */
export function kindsOf(handler: Json | undefined): HandlerKind[] {
  const members = [...(asObject(handler) ?? [])];
  return members.flatMap(([key, value]) => HANDLER_KINDS.filter((kind) => kind === key && value !== null));
}

/** Whether it reaches outside Chatfile. */
export function hasEffects(handler: Json | undefined): boolean {
  return kindsOf(handler).some((kind) => !BUILT_IN.some((harmless) => harmless === kind));
}
