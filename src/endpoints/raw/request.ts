import type { Chat } from '../../chat/types';
import { toJsonObject } from '../../json/value';
import type { Target } from '../../profiles/types';
import { routeUrl } from '../../profiles/target';
import { printedGroups, printedLabels } from '../../prompt/numbering';
import { callOpener, tokensToKeep } from '../../prompt/output/formats';
import { describeFailure, renderPrompt } from '../../prompt/render';
import { loadTemplate, type LoadedTemplate } from '../../prompt/source/load';
import type { TemplateAccess } from '../../prompt/source/types';
import type { Body, ModelRequest } from '../protocol';
import { finishBody } from '../request';
import { acceptedSettings } from '../settings';
import type { Failure } from '../types';
import { withoutBos } from './bos';
import { readRawCompletion } from './reader';

/** Without a limit, vLLM's completions stop after 16 tokens. */
const VLLM_MAX_TOKENS = 2048;

/** A request to the completions route, with a prompt that we render. `now` is what the template takes for the time. */
export async function rawRequest(
  chat: Chat,
  target: Target,
  access: TemplateAccess,
  now?: Date,
): Promise<ModelRequest | Failure> {
  const loaded = await loadTemplate(chat, access, target.model);
  if (!loaded.ok) return { kind: 'setup', message: loaded.message };
  const prompt = renderPrompt(chat, loaded, { target, now });
  if (!prompt.ok) return { kind: 'setup', message: describeFailure(prompt, loaded) };

  const outgoing = prompt.input.outgoing!;
  const notes = [...outgoing.notes];
  if (loaded.isGuess) notes.push(`The template ${loaded.label} is a guess from the model's name.`);
  if (outgoing.toolChoice?.kind === 'required' && callOpener(loaded.format) === undefined) {
    notes.push('"tool_choice" was left out: the way this template writes a call is not known.');
  }
  const inPrompt = new Set([...(loaded.template.ok ? loaded.template.variables : []), 'chat_template_kwargs']);
  const settings = acceptedSettings(chat, target.profile, notes, inPrompt);

  const groups = loaded.format === 'cohere' && !loaded.builtIn ? printedGroups(chat, prompt) : [];
  return {
    url: routeUrl(target, '/completions'),
    body: finishBody(promptBody(prompt.text, loaded, target), settings, target),
    notes: [...new Set(notes)],
    labels: groups.length > 0 && outgoing.grounding === 'native' ? printedLabels(chat, groups) : outgoing.labels,
    prefix: '',
    reader: (draft) => readRawCompletion(draft, loaded.format, prompt),
  };
}

/** Both servers strip control tokens from the output and put a BOS before the prompt, unless told otherwise. */
function promptBody(text: string, loaded: LoadedTemplate, { profile, model }: Target): Body {
  const keys =
    profile.name === 'llamacpp-raw'
      ? { prompt: withoutBos(text, loaded), preserved_tokens: tokensToKeep(loaded.format) }
      : {
          prompt: text,
          add_special_tokens: false,
          skip_special_tokens: false,
          spaces_between_special_tokens: false,
          max_tokens: VLLM_MAX_TOKENS,
        };
  return toJsonObject({ model, ...keys });
}
