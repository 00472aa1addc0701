import { valueAt } from '../json/path';
import { asString, toJson, type Json } from '../json/value';

/** An image or a file in a message. `url` is a `data:` URL, or an address on the web. */
export type Media =
  { type: 'image'; url: string; detail: string | undefined } | { type: 'file'; url: string; name: string | undefined };

/**
 * Reads a content part in the spelling of OpenAI, Responses, Anthropic, Mistral or MCP. A tool's result may hold any
 * data, so a row such as `{"type": "image", "url": …}`, which is no API's spelling, is not taken for a part.
 */
export function readMedia(part: Json): Media | undefined {
  const field = (...steps: string[]): string | undefined => asString(valueAt(part, steps)) || undefined;
  const type = field('type');
  if (type === undefined) return undefined;
  const inSource =
    field('source', 'type') === 'text'
      ? undefined
      : (dataUrl(field('source', 'media_type'), field('source', 'data')) ??
        (field('source', 'type') === 'url' ? field('source', 'url') : undefined));
  const image = (url: string | undefined): Media | undefined =>
    url === undefined ? undefined : { type: 'image', url, detail: field('image_url', 'detail') ?? field('detail') };
  const file = (url: string | undefined, name: string | undefined): Media | undefined =>
    url === undefined ? undefined : { type: 'file', url, name };

  switch (type) {
    case 'image_url':
    case 'input_image':
      return image(field('image_url', 'url') ?? field('image_url'));
    case 'image':
      return image(inSource ?? dataUrl(field('mimeType'), field('data')));
    case 'file':
      return file(fileData(field('file', 'file_data')), field('file', 'filename'));
    case 'input_file':
      return file(fileData(field('file_data')) ?? field('file_url'), field('filename'));
    case 'document':
      return file(inSource, field('title'));
    case 'document_url':
      return file(field('document_url'), field('document_name'));
    default:
      return undefined;
  }
}

/** The part that Chatfile itself writes, which is OpenAI's. */
export function mediaPart(url: string, name?: string): Json {
  const isImage = splitDataUrl(url)?.mediaType.startsWith('image/') ?? name === undefined;
  if (isImage) return toJson({ type: 'image_url', image_url: { url } });
  return toJson({ type: 'file', file: { filename: name, file_data: url } });
}

export function dataUrl(mediaType: string | undefined, base64: string | undefined): string | undefined {
  return mediaType && base64 ? `data:${mediaType};base64,${base64}` : undefined;
}

/** `undefined` for an address on the web. `data` is base64. */
export function splitDataUrl(url: string): { mediaType: string; data: string } | undefined {
  const [header, mediaType] = /^data:([^;,]+)[^,]*;base64,/.exec(url) ?? [];
  return header && mediaType ? { mediaType, data: url.slice(header.length) } : undefined;
}

/** OpenAI also takes a PDF as bare base64. */
function fileData(written: string | undefined): string | undefined {
  return written === undefined || /^[a-z][a-z\d]*:/.test(written) ? written : dataUrl('application/pdf', written);
}
