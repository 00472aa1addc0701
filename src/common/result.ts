/** An expected failure, such as a missing file or a refused request. These are returned as values; only bugs throw. */
export interface Problem<Kind extends string = string> {
  ok: false;
  /** For code that reacts to one cause, such as by offering to set a key. */
  kind: Kind;
  /** For the user: what happened, and what to do next. */
  message: string;
}

/** What a function that can fail gives. Callers test `ok`. A problem may carry more, such as a line. */
export type Result<Value, Failure extends Problem = Problem> = { ok: true; value: Value } | Failure;

export function ok<Value>(value: Value): { ok: true; value: Value } {
  return { ok: true, value };
}

export function problem<Kind extends string>(kind: Kind, message: string): Problem<Kind> {
  return { ok: false, kind, message };
}
