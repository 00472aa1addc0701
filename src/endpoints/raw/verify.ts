import type { Chat } from '../../chat/types';
import { PROFILES } from '../../profiles/profiles';
import { describeFailure, renderPrompt } from '../../prompt/render';
import type { LoadedTemplate } from '../../prompt/source/load';
import { loadProblem, type LoadProblem } from '../../prompt/source/types';
import { withoutBos } from './bos';
import { serverPrompt, type ServerLink } from './server';

interface Verified {
  ok: true;
  /** Both are for the chat as llama.cpp's chat route is sent it. */
  ours: string;
  theirs: string;
}

export async function verifyPrompt(
  chat: Chat,
  loaded: LoadedTemplate,
  link: ServerLink,
): Promise<Verified | LoadProblem> {
  const ours = renderPrompt(chat, loaded, { target: { ...link.target, profile: PROFILES.llamacpp } });
  if (!ours.ok) return loadProblem(describeFailure(ours, loaded));
  const theirs = await serverPrompt(link, chat, ours.input.grounding === 'native');
  if (!theirs.ok) return theirs;
  // The server leaves out the BOS that its tokenizer will add, which is no difference.
  return { ok: true, ours: withoutBos(ours.text, loaded), theirs: withoutBos(theirs.text, loaded) };
}
