// Gemini and Bedrock must be told what kind of file each one is, even where they get only its address.
import { mediaPart, splitDataUrl } from '../chat/media';
import { asString, toJson, type Json } from '../json/value';
import type { MediaPart } from '../outgoing/types';

const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** By file extension. Of two for one type, the first is also Bedrock's name for the format. */
const MEDIA_TYPES = new Map(
  Object.entries({
    png: 'image/png',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    gif: 'image/gif',
    webp: 'image/webp',
    pdf: 'application/pdf',
    csv: 'text/csv',
    html: 'text/html',
    md: 'text/markdown',
    txt: 'text/plain',
    doc: 'application/msword',
    docx: `${OFFICE}.wordprocessingml.document`,
    xls: 'application/vnd.ms-excel',
    xlsx: `${OFFICE}.spreadsheetml.sheet`,
    mp3: 'audio/mpeg',
    wav: 'audio/wav',
    mp4: 'video/mp4',
    mov: 'video/quicktime',
    webm: 'video/webm',
  }),
);

export function typeOfFormat(format: string): string | undefined {
  return MEDIA_TYPES.get(format);
}

export function formatOfType(mediaType: string | undefined): string | undefined {
  return [...MEDIA_TYPES].find(([, type]) => type === mediaType)?.[0];
}

/** From the `data:` URL, the part's `media_type`, or else the file's extension. */
export function mediaTypeOf(part: MediaPart): string | undefined {
  const byName = part.type === 'file' ? typeOfName(part.name ?? '') : undefined;
  return splitDataUrl(part.url)?.mediaType ?? asString(part.raw.get('media_type')) ?? typeOfName(part.url) ?? byName;
}

/** The content part for a file at an address, or in a `data:` URL. */
export function importedMedia(url: string, mediaType: string | undefined, name?: string): Json {
  if (splitDataUrl(url)) return mediaPart(url, name);
  const unclear = typeOfName(url) === mediaType ? undefined : mediaType;
  return mediaType?.startsWith('image/')
    ? toJson({ type: 'image_url', image_url: { url }, media_type: unclear })
    : toJson({ type: 'input_file', file_url: url, filename: name, media_type: unclear });
}

function typeOfName(name: string): string | undefined {
  return MEDIA_TYPES.get(/\.(\w+)(?:[?#].*)?$/.exec(name)?.[1]?.toLowerCase() ?? '');
}
