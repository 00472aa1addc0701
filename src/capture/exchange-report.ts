// The report on one exchange, which the writing thread sends back and the command line and the editor show.

/** What became of one exchange. It holds no secret. */
export interface ExchangeReport {
  method: string;
  route: string;
  status: number | undefined;
  /** The chat file, or for a request that is no chat the recording. Missing if nothing was kept. */
  file?: string;
  /** A hash of the chat's prompt and tools, if it has any. */
  setup?: string;
  /** The provider's message, or why there is no reply. */
  failure?: string;
  notes: string[];
  findings: { line: number; column: number; severity: string; rule: string; message: string }[];
}

/** The report on an exchange that reached the app and was written nowhere. */
export function notKept(exchange: Omit<ExchangeReport, 'notes' | 'findings'>, reason: string): ExchangeReport {
  return { ...exchange, notes: [`It passed through, but was not kept: ${reason.replace(/\.$/, '')}.`], findings: [] };
}
