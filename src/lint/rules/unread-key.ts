import { question } from '../examples';
import { remove, renameTo } from '../fixes';
import { promptFacts, reachTest } from '../prompt-facts';
import { namesTemplate, structureOf } from '../structure';
import { didYouMean } from '../suggest';
import { isInTemplateData } from '../template-data';
import type { FileContext, FileRule, Finding } from '../types';
import { guessOr, quote } from '../wording';

export const unreadKey: FileRule = {
  id: 'unread-key',
  severity: 'warning',
  summary: 'A key that neither Chatfile nor the template reads.',
  explanation:
    'A key that Chatfile does not know reaches the template as a variable or as part of its message or tool, and is not sent to an API. If the ' +
    'template does not read it either, it has no effect. Until the template can be loaded, only a likely ' +
    'misspelling is reported.',
  example: { template: 'mistral-v7', enable_thinking: false, messages: [question] },
  readsWholeFile: true,
  check: async (context) => [...(await unreadVariables(context)), ...(await unreadMembers(context))],
};

async function unreadVariables(context: FileContext): Promise<Finding[]> {
  const strays = structureOf(context).strayKeys.filter(({ isForTemplate }) => isForTemplate);
  if (strays.length === 0 || !namesTemplate(context.chat)) return [];
  const template = (await promptFacts(context)).loaded?.template;
  const variables = template?.ok ? template.variables : undefined;
  return strays.flatMap(({ path, key, guess: ownKey }): Finding[] => {
    // A variant may name another template.
    const isSure = variables !== undefined && path.length === 1;
    if (variables?.has(key) || !(isSure || ownKey)) return [];
    const unset = [...(variables ?? [])].filter((variable) => !context.chat.root.has(variable));
    const guess = ownKey ?? didYouMean(key, unset);
    const advice = guessOr(guess, 'Remove it or, to send it, move it into "extra_body".');
    const message = `${quote(key)} is not a known key${isSure ? ', and the template does not read it' : ''}. ${advice}`;
    return [{ path, at: 'key', message, fixes: [guess ? renameTo(path, guess) : remove(path)] }];
  });
}

async function unreadMembers(context: FileContext): Promise<Finding[]> {
  const strays = structureOf(context).strayKeys.filter((stray) => isInTemplateData(context, stray));
  if (strays.length === 0) return [];
  const { loaded, prompt } = await promptFacts(context);
  // A template may read a key only in the last turn, or only to choose a branch, so naming it is enough.
  const names = new Set(loaded?.text?.source.match(/[\w-]+/g));
  const reaches = prompt && reachTest(context.chat, prompt);
  return strays.flatMap(({ path, key, guess }): Finding[] => {
    // The validator gives list positions as text, and a prompt's spans have numbers.
    const traced = path.map((step) => (/^\d+$/.test(String(step)) ? Number(step) : step));
    if (names.has(key) || reaches?.(traced) || !(prompt || guess)) return [];
    const message = `${quote(key)} is not a known key${prompt ? ', and the template does not read it' : ''}. ${guessOr(guess, 'Remove it.')}`;
    return [{ path, at: 'key', message, fixes: [guess ? renameTo(path, guess) : remove(path)] }];
  });
}
