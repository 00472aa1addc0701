import type { Chat } from '../../chat/types';
import { sourceGroups } from '../../citations/sources';
import { ok, problem, type Problem, type Result } from '../../common/result';
import { toJsonObject } from '../../json/value';
import type { Outgoing } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { replyGrammar } from '../../prompt/grammar/reply';
import { printedGroups, printedLabels } from '../../prompt/numbering';
import { callOpener, FORMAT_TRAITS, tokensToKeep } from '../../prompt/output/formats';
import { describeFailure, renderPrompt } from '../../prompt/render';
import { loadTemplate, type LoadedTemplate } from '../../prompt/source/load';
import type { TemplateAccess } from '../../prompt/source/types';
import { withWeights } from '../../prompt/source/weights';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, take } from '../settings';
import { withoutBos } from './bos';
import { readRawCompletion } from './reader';

/** Without a limit, vLLM's completions stop after 16 tokens. */
const VLLM_MAX_TOKENS = 2048;

export async function buildPrompt(
  chat: Chat,
  target: Target,
  access: TemplateAccess,
  now?: Date,
): Promise<Result<Translation & { outgoing: Outgoing }, Problem<'setup'>>> {
  const loaded = await loadTemplate(chat, withWeights(access, chat, target), target.model);
  if (!loaded.ok) return problem('setup', loaded.message);
  const prompt = renderPrompt(chat, loaded, { target, now });
  if (!prompt.ok) return problem('setup', describeFailure(prompt, loaded));

  const outgoing = prompt.input.outgoing!;
  if (
    target.profile.runsIn &&
    outgoing.messages.some((each) => 'parts' in each && each.parts.some(({ type }) => type !== 'text'))
  )
    return problem(
      'setup',
      `"${target.name}" reads only text, and this chat holds an image or a file. Choose another endpoint.`,
    );
  const { adjustments } = outgoing;
  if (loaded.isGuess) adjustments.content(['model'], `The template ${loaded.label} is a guess from the model's name.`);
  if (
    outgoing.toolChoice?.kind === 'required' &&
    callOpener(loaded.format) === undefined &&
    !target.profile.takesGrammar
  ) {
    adjustments.setting('tool_choice', '"tool_choice" was left out: the way this template writes a call is not known.');
  }
  const inPrompt = new Set([...(loaded.template.ok ? loaded.template.variables : []), 'chat_template_kwargs']);
  const settings = acceptedSettings(chat, target.profile, adjustments, inPrompt);

  const groups = FORMAT_TRAITS[loaded.format].citesNatively && !loaded.builtIn ? printedGroups(chat, prompt) : [];
  const body = promptBody(prompt.text, loaded, target);
  if (target.profile.takesGrammar) {
    const grammar = replyGrammar(prompt, {
      format: loaded.format,
      responseFormat: take(settings, 'response_format'),
      allowsSeveralCalls: take(settings, 'parallel_tool_calls') !== false,
      sourceCounts: citableCounts(chat, outgoing, loaded, groups),
    });
    if (grammar !== undefined) body.set('grammar', grammar);
  }
  return ok({
    body,
    settings,
    outgoing,
    labels: groups.length > 0 && outgoing.grounding === 'native' ? printedLabels(chat, groups) : outgoing.labels,
    reader: (draft) => readRawCompletion(draft, loaded.format, prompt),
  });
}

/** How many items each group has, by the number that the model is to cite it with. Empty if it is not asked to cite. */
function citableCounts(
  chat: Chat,
  outgoing: Outgoing,
  { format }: LoadedTemplate,
  printed: ReturnType<typeof printedGroups>,
): Map<number, number> {
  const citesNatively = FORMAT_TRAITS[format].citesNatively && outgoing.grounding === 'native' && outgoing.citations;
  if (citesNatively && printed.length > 0) {
    const labelled = printed.flatMap(({ label, callLabel = label, items }) =>
      [label, callLabel].map((each) => [Number(each), items] as const),
    );
    return new Map(labelled.filter(([group]) => Number.isInteger(group)).sort((a, b) => a[1] - b[1]));
  }
  return new Map(citesNatively || outgoing.asksForTags ? sourceGroups(chat).map((group, i) => [i, group.length]) : []);
}

/** Both servers strip control tokens from the output and put a BOS before the prompt, unless told otherwise. Our engine does neither. */
function promptBody(text: string, loaded: LoadedTemplate, { profile, model }: Target): Body {
  if (profile.runsIn) return toJsonObject({ model, prompt: text });
  const keys = profile.llamaRoutes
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
