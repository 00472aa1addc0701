const MAX_DEPTH = 6;

/** The reason in an error body of any provider's shape, an HTML page, or plain text. */
export function reasonInBody(body: string): string {
  try {
    return reasonIn(JSON.parse(body), 0) || body;
  } catch {
    return /^\s*</.test(body) ? (/<title>([^<]*)/i.exec(body)?.[1] ?? 'an HTML page') : body;
  }
}

/** Servers also report errors after a 200, alone or beside the reply's own keys. */
export function errorInPayload(payload: object): string | undefined {
  const { error, delta, object, choices } = (Array.isArray(payload) ? (payload[0] ?? {}) : payload) as {
    error?: unknown;
    delta?: { error?: unknown } | null;
    object?: unknown;
    choices?: ({ error?: unknown } | null)[] | null;
  };
  const found = error || delta?.error || choices?.[0]?.error || (object === 'error' && payload);
  return found ? reasonIn(found, 0) || JSON.stringify(found) : undefined;
}

function reasonIn(value: unknown, depth: number): string {
  // llama.cpp puts a template's own complaint at the end of a long trace.
  if (typeof value === 'string') return value.replace(/^[^]*Jinja Exception: /, "the model's template says: ");
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return '';
  const inner = (member: unknown): string => reasonIn(member, depth + 1);
  if (Array.isArray(value)) return value.map(inner).filter(Boolean).join('; ');
  const { error, message, detail, msg, loc, metadata } = value as Record<string, unknown>;
  if (Array.isArray(loc)) return `${loc.join('.')}: ${inner(msg)}`;
  // OpenRouter says only "Provider returned error", and passes the provider's body on.
  const upstream = (metadata as { raw?: unknown } | null | undefined)?.raw;
  const own = typeof error === 'string' ? [error, inner(message)] : [inner(error) || inner(message) || inner(detail)];
  return [...own, typeof upstream === 'string' ? reasonInBody(upstream) : ''].filter(Boolean).join(': ');
}
