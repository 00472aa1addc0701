import { valueAt } from '../../json/path';
import { asString, toJson, type Json } from '../../json/value';
import { listAt, type Importer } from '../importer';
import { check } from './check';
import { fromAnthropic, isAnthropic } from './import-request';
import { anthropicId } from './sources';

export const importer: Importer = {
  endpoint: 'anthropic',
  route: /\/messages$/,
  check,
  isRequest: (body, isOnRoute) => (isOnRoute && body.has('messages')) || isAnthropic(body),
  readRequest: (body, { readCommon, notes }) => fromAnthropic(readCommon(body), notes),
  isReply: (payload) =>
    payload.has('stop_reason') || /^(?:message|content_block)_/.test(asString(payload.get('type')) ?? ''),
  quotedSources,
};

/** A citation quotes only a passage, so a source's text is all its passages together. */
function quotedSources(payloads: Json[]): Map<string, Json> {
  const sources = new Map<string, Json>();
  for (const payload of payloads) {
    const inBlocks = listAt(payload, 'content').flatMap((block) => listAt(block, 'citations'));
    for (const citation of [...inBlocks, ...listAt(payload, 'delta', 'citation')]) {
      const field = (key: string): Json | undefined => valueAt(citation, [key]) ?? undefined;
      const type = field('document_index') === undefined ? 'search_result' : 'document';
      // A PDF is no document of a chat, so its citations keep their own account of it, with the page.
      if (field(`${type}_index`) === undefined || field('type') === 'page_location') continue;
      const id = anthropicId(type, field(`${type}_index`));
      const [before, quote] = [asString(valueAt(sources.get(id), ['text'])), asString(field('cited_text')) ?? ''];
      const text = before === undefined ? quote : before.includes(quote) ? before : `${before}\n${quote}`;
      sources.set(id, toJson({ title: field('document_title') ?? field('title'), text }));
    }
  }
  return sources;
}
