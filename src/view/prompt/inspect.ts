import type { LoadedChat } from '../../chat/loaded';
import { withKeys } from '../../chat/read';
import type { Chat } from '../../chat/types';
import type { Range } from '../../json/parse';
import { resolveTarget } from '../../profiles/target';
import { describeFailure, renderPrompt, type Prompt } from '../../prompt/render';
import { loadTemplate, sourceNamed, type LoadedTemplate } from '../../prompt/source/load';
import { SERVER } from '../../prompt/source/model';
import { loadProblem, type TemplateAccess } from '../../prompt/source/types';
import { withWeights } from '../../prompt/source/weights';
import { controlRanges } from '../../prompt/tokens/control';
import { countTokens } from '../../prompt/tokens/count';
import type { Tokens } from '../../prompt/tokens/types';
import type { Approve } from '../../trust/types';
import type { PromptJob, PromptSummary, PromptUpdate } from './types';

export interface Inspection extends PromptUpdate {
  file: LoadedChat;
  /** What was read from the disk, to be watched. */
  files: string[];
  /** Without `summary.hasPrompt`, a stand-in that is good only for counting. */
  shown?: { prompt: Prompt; tokens: Tokens; controls: Range[] };
}

/** Prints everything once, so that a chat with no template still gets a rough count. */
const STAND_IN = `{{ tools | tojson if tools }}{{ documents | tojson if documents }}
{%- for m in messages %}<|im_start|>{{ m.role }}\n{{ m.tool_plan or '' }}
{%- if m.content is string %}{{ m.content }}{% elif m.role == 'tool' %}{{ m.content | default('') | tojson }}
{%- elif m.content is iterable %}{% for part in m.content %}{{ part.text }}{% endfor %}{% endif %}
{{- m.tool_calls | tojson if m.tool_calls }}<|im_end|>{% endfor %}`;

/** Renders and counts one version of a file. Uses no network. */
export async function inspect(file: LoadedChat, job: PromptJob, mayRead: Approve): Promise<Inspection> {
  const { chat } = file;
  const resolved = resolveTarget(chat, job);
  const target = resolved.ok ? resolved.value : undefined;
  // The embedded model's template comes with the endpoint, so it counts even where it is only the default.
  const isTargeted = chat.endpoint !== undefined || target?.profile.runsIn === 'child-process';
  const sentTo = isTargeted && !job.asWritten ? target : undefined;
  const summary: PromptSummary = {
    endpoint: isTargeted ? target?.name : undefined,
    asWritten: !sentTo,
    hasServer: target?.profile.llamaRoutes === true,
    hasPrompt: false,
    unsetTokens: [],
    notes: chat.endpoint !== undefined && !resolved.ok ? [resolved.message] : [],
  };
  const inspection: Inspection = { file, summary, files: [], permissions: [] };
  const access = accessOf(job, mayRead, inspection, summary.hasServer ? target?.baseUrl : undefined);

  const model = target?.model ?? chat.model;
  const loaded = await loadTemplate(chat, withWeights(access, chat, target), model);
  if (loaded.ok) {
    const ownModel = loaded.builtIn === 'command-a' ? ownModelOf(model) : undefined;
    summary.template = {
      label: loaded.label,
      guessedFrom: loaded.isGuess ? model : undefined,
      ownModel,
      file: loaded.text?.file,
    };
    const prompt = renderPrompt(chat, loaded, { target: sentTo });
    if (prompt.ok) {
      summary.hasPrompt = true;
      summary.notes.push(...prompt.input.notes);
      summary.unsetTokens = unsetTokens(chat, loaded);
      return withCount(inspection, prompt, loaded);
    }
    summary.problem = { kind: 'template', message: describeFailure(prompt, loaded), line: prompt.line };
    return inspection;
  }
  summary.problem = { kind: loaded.kind, message: loaded.message };
  const plain = withKeys(chat, Object.entries({ chat_template: STAND_IN, template: undefined, grounding: 'auto' }));
  const standIn = await loadTemplate(plain, access);
  const prompt = standIn.ok ? renderPrompt(plain, standIn) : standIn;
  return standIn.ok && prompt.ok ? withCount(inspection, prompt, standIn) : inspection;
}

function accessOf(
  job: PromptJob,
  mayRead: Approve,
  { files, permissions }: Inspection,
  baseUrl: string | undefined,
): TemplateAccess {
  const notAsked = loadProblem('The server has not been asked for its template yet.', 'not-loaded');
  return {
    scope: job.scope,
    unsaved: job.unsaved,
    onRead: (file) => files.push(file),
    async approve(permission) {
      const isApproved = await mayRead(permission);
      if (!isApproved) permissions.push(permission);
      return isApproved;
    },
    server: baseUrl === undefined ? undefined : () => Promise.resolve(job.servers.get(baseUrl) ?? notAsked),
  };
}

async function withCount(inspection: Inspection, prompt: Prompt, loaded: LoadedTemplate): Promise<Inspection> {
  const { summary, file } = inspection;
  const { problem, ...tokens } = await countTokens(prompt.text, loaded);
  const isEstimate = !tokens.ids || !summary.hasPrompt;
  summary.count = { total: tokens.ends.length, isEstimate, contextLength: loaded.contextLength };
  summary.tokenizerProblem = problem;
  if (!summary.hasServer && sourceNamed(file.chat, 'tokenizer', {}) === SERVER) {
    summary.tokenizerProblem = { kind: 'invalid', message: 'Only a llama.cpp endpoint can count tokens.' };
  }
  return { ...inspection, shown: { prompt, tokens, controls: await controlRanges(prompt.text, loaded) } };
}

function ownModelOf(model: string | undefined): string {
  return `hf:CohereLabs/c4ai-command-${/r7b/i.test(model ?? '') ? 'r7b-12-2024' : 'a-03-2025'}`;
}

function unsetTokens({ root }: Chat, { template, specialTokens }: LoadedTemplate): string[] {
  const kwargs = root.get('chat_template_kwargs');
  const isSet = (key: string): boolean =>
    specialTokens.has(key) || root.has(key) || (kwargs instanceof Map && kwargs.has(key));
  return ['bos_token', 'eos_token'].filter(
    (key) => template.ok && template.variables.has(key) && specialTokens.size === 0 && !isSet(key),
  );
}
