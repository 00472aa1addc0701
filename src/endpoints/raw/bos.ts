import type { LoadedTemplate } from '../../prompt/source/load';

const USUAL_BOS = ['<s>', '<bos>', '<BOS_TOKEN>', '<|begin_of_text|>', '<｜begin▁of▁sentence｜>'];

/** llama.cpp puts its own BOS before a prompt, and has no option not to. */
export function withoutBos(prompt: string, { addsBos, specialTokens, template }: LoadedTemplate): string {
  if (addsBos === false) return prompt;
  // In some models, the BOS is the token that opens every turn. Their templates write it out, and no server adds it.
  const isWrittenAsBos = addsBos ?? (template.ok && template.variables.has('bos_token'));
  const candidates = [...(isWrittenAsBos ? [specialTokens.get('bos_token')] : []), ...USUAL_BOS];
  return prompt.slice(candidates.find((bos) => bos && prompt.startsWith(bos))?.length ?? 0);
}
