const OPENING = /^\s*(?:<(think|thinking|thought|reasoning)>|\[THINK\])/;

/**
 * The text of a reply without the reasoning at its start. A server that does not know a model's format leaves that in
 * the content. Reasoning that is never closed was cut off, so all of the text is reasoning.
 */
export function withoutReasoning(content: string): string {
  const opening = OPENING.exec(content);
  const closing = opening ? (opening[1] ? `</${opening[1]}>` : '[/THINK]') : '</think>';
  const end = content.indexOf(closing);
  if (end < 0) return opening ? '' : content;
  // Some templates open the tag themselves, so that the reply only closes it. One opened later is the answer's own text.
  if (!opening && content.slice(0, end).includes('<think>')) return content;
  return content.slice(end + closing.length).trimStart();
}
