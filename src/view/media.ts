import { readMedia } from '../chat/media';
import { valueAt } from '../json/path';
import { asString, type Json } from '../json/value';
import { clip } from './clip';
import type { ImageView } from './types';

const MAX_IMAGE = 4_000_000;
const EMBEDDED_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,/;

/** For an image or a file in any API's spelling. Only an embedded image is drawn, so that a page loads nothing. */
export function mediaView(part: Json): ImageView | undefined {
  const media = readMedia(part);
  if (media?.type !== 'file') return media && imageAt(media.url);
  return { address: clip(media.name ?? media.url.replace(/^data:([^;,]*).*/s, '$1'), 200), isFile: true };
}

/** A message's own parts may also have the looser spellings of transformers and the AI SDK. */
export function partView(part: Json): ImageView | undefined {
  if (readMedia(part) || !asString(valueAt(part, ['type']))?.includes('image')) return mediaView(part);
  const spellings = [['image_url', 'url'], ['image_url'], ['url'], ['image'], ['path'], ['source', 'url']];
  return imageAt(spellings.map((path) => asString(valueAt(part, path))).find(Boolean) ?? '');
}

function imageAt(address: string): ImageView {
  return EMBEDDED_IMAGE.test(address) && address.length <= MAX_IMAGE
    ? { data: address }
    : { address: clip(address, 200) };
}
