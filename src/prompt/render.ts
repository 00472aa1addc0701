import { ROLES, type Chat } from '../chat/types';
import type { Rendered, Template, TemplateFailure, Variable } from '../jinja/types';
import { withValueAt } from '../json/path';
import { asArray, asString, isObject, type Json } from '../json/value';
import { refusal, renderContinuing } from './continue';
import { inputAsSent, type PromptTarget } from './input/as-sent';
import { hasTextArguments, inputAsWritten } from './input/as-written';
import type { TemplateInput } from './input/types';
import { variablesOf } from './input/variables';
import { trace, type Traced } from './origins';
import { forcingText } from './output/force';
import type { LoadedTemplate } from './source/load';

export interface Prompt extends Traced {
  ok: true;
  text: string;
  input: TemplateInput;
  /** It ends in the middle of an assistant's message. */
  continues: boolean;
}

interface RenderOptions {
  /** With a target, the template gets the chat as it would be sent there; without, as it is written. */
  target?: PromptTarget;
  now?: Date;
}

/** What `apply_chat_template` gives, with each piece of the user's data traced to the file. */
export function renderPrompt(
  chat: Chat,
  loaded: LoadedTemplate,
  options: RenderOptions = {},
): Prompt | TemplateFailure {
  const prompt = renderWith(chat, loaded, options, true);
  if (options.target || loaded.builtIn || !chat.calls.some(hasTextArguments)) return prompt;
  // Most templates want arguments as an object. One that wants the text fails on an object, or prints Python's `{'a': 1}`.
  if (prompt.ok ? !printsArgumentsAsPython(prompt) : prompt.kind === 'budget') return prompt;
  const withText = renderWith(chat, loaded, options, false);
  return withText.ok ? withText : prompt;
}

function printsArgumentsAsPython({ text, spans }: Prompt): boolean {
  return spans.some(({ path, start }) => path.at(-1) === 'arguments' && text.endsWith("{'", start));
}

function renderWith(
  chat: Chat,
  loaded: LoadedTemplate,
  options: RenderOptions,
  parsesArguments: boolean,
): Prompt | TemplateFailure {
  const { template } = loaded;
  if (!template.ok) return template;
  const { target, now } = options;
  const stranger = target || loaded.builtIn ? chat.messages.find(({ role }) => !role) : undefined;
  if (stranger) return refusal(`The role of message ${stranger.index + 1} must be one of: ${ROLES.join(', ')}.`);
  const readsDocuments = template.variables.has('documents');
  const input = target
    ? inputAsSent(chat, loaded, readsDocuments, target)
    : inputAsWritten(chat, loaded, readsDocuments, parsesArguments);

  const given = variablesOf(chat, input);
  const variables = new Map<string, Variable>();
  for (const [key, value] of loaded.specialTokens) variables.set(key, { value });
  for (const [key, value] of Object.entries(target?.profile.templateDefaults ?? {})) variables.set(key, { value });
  // A special token is the template's text, even if the file supplies it.
  for (const [key, { value }] of given) variables.set(key, key.endsWith('_token') ? { value } : { value, path: [key] });
  const continuing = given.get('continue_final_message')?.value || input.continues;
  variables.delete('continue_final_message');
  const opensTurn =
    given.get('add_generation_prompt')?.value ?? (!continuing && chat.messages.at(-1)?.role !== 'assistant');
  variables.set('add_generation_prompt', { value: input.continues ? false : opensTurn });

  const field = continuing ? (asString(continuing) ?? 'content') : undefined;
  const rendered = whyRefused(variables, loaded, field) ?? run(template, variables, loaded, field, now);
  if (!rendered.ok) return rendered;
  const members = new Map([...given].map(([key, { origin }]) => [key, origin]));
  const traced = trace(rendered.text, rendered.spans, { path: [], members });

  let { text } = rendered;
  if (target?.profile.sendsPrompt && input.outgoing?.toolChoice?.kind === 'required' && opensTurn && !field) {
    text += forcingText(loaded.format, text);
    if (text !== rendered.text) traced.added.push({ start: rendered.text.length, end: text.length });
  }
  return { ok: true, text, ...traced, input, continues: field !== undefined };
}

/** The checks that transformers makes first, in its own words. */
function whyRefused(
  variables: Map<string, Variable>,
  { builtIn }: LoadedTemplate,
  field: string | undefined,
): TemplateFailure | undefined {
  const list = (key: string): Json[] => asArray(variables.get(key)?.value) ?? [];
  if (list('messages').length === 0) {
    return refusal('Cannot apply chat template to an empty conversation. Provide at least one message.');
  }
  if (field !== undefined && variables.get('add_generation_prompt')?.value) {
    return refusal('continue_final_message and add_generation_prompt are not compatible.');
  }
  if (!list('tools').every(isObject)) return refusal('Tools should be JSON schemas.');
  if (!builtIn && !list('documents').every(isObject)) {
    return refusal("Documents should be a list of dicts with 'title' and 'text' keys!");
  }
  return undefined;
}

function run(
  template: Template,
  variables: Map<string, Variable>,
  { builtIn }: LoadedTemplate,
  field: string | undefined,
  now: Date | undefined,
): Rendered | TemplateFailure {
  if (field === undefined) return template.render(variables, now);
  const messages = variables.get('messages')!.value as Json[];
  const render = (value: Json): Rendered | TemplateFailure =>
    template.render(variables.set('messages', { value, path: ['messages'] }), now);
  return builtIn
    ? render(withValueAt(messages, [messages.length - 1, 'prefix'], true))
    : renderContinuing(messages, field, render);
}

/** A failure in a sentence that names the template and, where there is one, its line. */
export function describeFailure({ kind, message, line }: TemplateFailure, { label }: LoadedTemplate): string {
  const place = line > 0 ? `${label}, line ${line}` : label;
  const what = {
    raised: 'refuses this chat',
    runtime: 'fails on this chat',
    syntax: 'is not valid Jinja',
    unsupported: 'cannot be rendered exactly',
    budget: 'was stopped',
  }[kind];
  return `The template (${place}) ${what}: ${message}`;
}
