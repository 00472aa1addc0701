import { toPointer } from '../../src/json/path';
import { PROFILES } from '../../src/profiles/profiles';
import { describeFailure, renderPrompt } from '../../src/prompt/render';
import { loadTemplate } from '../../src/prompt/source/load';
import { chatOf } from '../support/chat';
import { folderWith } from '../support/cli';

export const accessTo = (folder, more = {}) => ({
  scope: { folder, roots: [folder] },
  approve: async () => false,
  ...more,
});

/** The chat's prompt, as sent if it names an endpoint, or else `{ error }`. */
export async function rendered(value, files = {}, access = accessTo(folderWith(files))) {
  const chat = chatOf(value);
  const loaded = await loadTemplate(chat, access);
  if (!loaded.ok) return { error: loaded.message, kind: loaded.kind };
  const target = chat.endpoint && { profile: PROFILES[chat.endpoint], model: chat.model };
  const prompt = renderPrompt(chat, loaded, { target });
  return prompt.ok ? { ...prompt, loaded, chat } : { error: describeFailure(prompt, loaded) };
}

/** All the text that is traced to a pointer. */
export const tracedTo = ({ text, spans }, pointer) =>
  spans
    .flatMap(({ start, end, path, key }) => (toPointer(path) === pointer && !key ? text.slice(start, end) : []))
    .join('');
