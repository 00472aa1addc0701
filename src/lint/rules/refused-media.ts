import { readMedia, splitDataUrl, type Media } from '../../chat/media';
import type { Role } from '../../chat/types';
import { asArray } from '../../json/value';
import { remove } from '../fixes';
import type { Finding, LintContext, Rule } from '../types';
import { quote, quoteAll } from '../wording';

/** How each kind of image starts, in base64. */
const STARTS = { 'image/png': 'iVBORw', 'image/jpeg': '/9j/', 'image/gif': 'R0lGOD', 'image/webp': 'UklGR' };
/** Both alphabets, since Google's clients write the URL-safe one. */
const NOT_BASE64 = /[^\w+/=\s-]/;

export const refusedMedia: Rule = {
  id: 'refused-media',
  severity: 'error',
  summary: 'The provider cannot read this image or file.',
  explanation:
    'Its data is not base64, its type is not one that the provider takes or not the one that it claims, the model ' +
    'reads text only, or it lies in S3, which only some models on Bedrock read.',
  example: {
    messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,…' } }] }],
  },
  *check(context) {
    for (const { role, content, path: messagePath } of context.chat.messages) {
      for (const [i, part] of asArray(content)?.entries() ?? []) {
        const media = readMedia(part);
        const fault = media && faultOf(context, media, role);
        const path = [...messagePath, 'content', i];
        if (fault) yield { path, ...fault, fixes: [remove(path, `Remove this ${media.type}`)] };
      }
    }
  },
};

function faultOf(
  context: LintContext,
  { type, url }: Media,
  role: Role | undefined,
): Pick<Finding, 'message' | 'severity'> | undefined {
  const { limits, chat, target } = context;
  if (limits?.textOnly?.test(target?.model ?? ''))
    return {
      severity: 'warning',
      message: `This ${limits.vendor} model takes only text, and refuses ${type === 'image' ? 'an image' : 'a file'}. Remove it.`,
    };
  if (url.startsWith('s3://')) {
    // Nova reads from S3, except for a document inside a result.
    const isRead = /nova/.test(chat.model ?? '') && !(type === 'file' && role === 'tool');
    const message =
      "Only some models read from S3: Claude does not, and Nova not for a document inside a result. Send the file's bytes.";
    return isRead ? undefined : { severity: 'warning', message };
  }
  const { mediaType, data } = splitDataUrl(url) ?? {};
  if (mediaType === undefined || data === undefined) return undefined;
  if (NOT_BASE64.test(data)) return { message: `The data of this ${type} is not base64. Encode the whole file again.` };
  if (type !== 'image' || !limits?.imageTypes) return undefined;
  const { allowed, mustMatch } = limits.imageTypes;
  if (!allowed.includes(mediaType))
    return {
      severity: mustMatch ? undefined : 'warning',
      message: `${limits.vendor} takes no image of the type ${quote(mediaType)}. Use one of ${quoteAll(allowed)}.`,
    };
  const [real] = Object.entries(STARTS).find(([, start]) => data.startsWith(start)) ?? [mediaType];
  if (mustMatch && real !== mediaType)
    return {
      message: `This image is "${real}", and ${limits.vendor} refuses it under another type. Correct the type.`,
    };
}
