import type { Profile } from '../profiles/types';
import type { Adjustments } from './adjustments';
import type { MediaPart, OutgoingMessage, Part } from './types';

/**
 * Every API takes images and files from the user, but only some take them in a result or in the model's own turn. For
 * the others they move to a user's message after that turn and its results.
 */
export function withMediaMoved(
  messages: OutgoingMessage[],
  profile: Profile,
  adjustments: Adjustments,
): OutgoingMessage[] {
  const sent: OutgoingMessage[] = [];
  let moved: Part[] = [];
  const addMoved = (): void => {
    if (moved.length > 0) sent.push({ role: 'user', source: undefined, parts: moved });
    moved = [];
  };
  for (const message of messages) {
    if (message.role !== 'tool') addMoved();
    const mayHold = message.role === 'tool' || message.role === 'assistant';
    if (!mayHold || message.media.length === 0 || profile.mediaIn?.includes(message.role)) {
      sent.push(message);
      continue;
    }
    const isResult = message.role === 'tool';
    const owner = isResult ? `the result of ${message.name ?? 'the tool'} (${message.id})` : 'your last message';
    moved.push({ type: 'text', pieces: [{ text: `Attached to ${owner}:` }] }, ...message.media);
    adjustments.content(
      message.media[0]!.path,
      `${profile.title} takes no image or file in ${isResult ? 'a result' : "the model's own turn"}, so it was sent in a user's message after it.`,
    );
    const content = message.content.length > 0 ? message.content : [{ text: mentionOf(message.media[0]!) }];
    sent.push({ ...message, content, media: [] });
  }
  addMoved();
  return sent;
}

/** What stands in a text for an image or a file that is sent beside it. */
export function mentionOf({ type }: Pick<MediaPart, 'type'>): string {
  return `(${type} attached)`;
}
