// What the blocks of an assistant's turn mean, in a reply and in a pasted request alike.
import type { SourceReport } from '../../citations/reported';
import { anthropicId } from './sources';

export interface Citation {
  cited_text?: unknown;
  document_index?: unknown;
  document_title?: unknown;
  start_page_number?: unknown;
  search_result_index?: unknown;
  source?: unknown;
  title?: unknown;
  url?: unknown;
}

/** Whether a block is a call that Anthropic runs itself: `server_tool_use` or `mcp_tool_use`. */
export function isHostedCall(type: string): boolean {
  return type.endsWith('_tool_use');
}

export function isThinking(type: string | undefined): boolean {
  return type === 'thinking' || type === 'redacted_thinking';
}

/** The cited block's id, and what the citation says of it, which is all there is of a web page or an attached PDF. */
export function citedId(citation: Citation): SourceReport & { id?: string } {
  const { cited_text: text, document_index: document, search_result_index: result, title } = citation;
  if (document !== undefined) {
    const { document_title: title, start_page_number: page } = citation;
    return { id: anthropicId('document', document), type: 'file', title, page, text };
  }
  const id = result === undefined ? undefined : anthropicId('search_result', result);
  return { id, type: 'web', title, url: citation.url ?? citation.source, text };
}
