import type { Chat, Message } from '../chat/types';
import { sourceGroups } from '../citations/sources';
import { valueAt } from '../json/path';
import { asString } from '../json/value';
import type { Profile } from '../profiles/types';
import { taggedDocuments, taggedResult } from './inline';
import { citingInstruction, closingInstruction } from './instruction';
import { isKeyed, SourceKeys } from './keyed';
import { labelsOf, type Labels } from './labels';
import { resultPieces, resultSources } from './parts';
import { joinPieces } from './pieces';
import { bindingChoice } from './tool-choice';
import type { Outgoing, Piece } from './types';

/** How a request shows its sources to the model. */
export interface Grounding {
  /** What goes before the user's first words. */
  preamble: Piece[];
  /** What goes after the last message that the model is to answer. */
  closing: Piece[];
  /** Whether the model is asked for tags, and so should see its earlier ones. */
  asksForTags: boolean;
  /** To be called for each result in order, and before `labels`. */
  writeResult(result: Message): Piece[];
  labels(): Labels;
}

export function wantsCitations(chat: Chat): boolean | undefined {
  return chat.enableCitations ?? citationOption(chat);
}

/** Whether Cohere's `citation_options` turns them on or off. */
export function citationOption({ root }: Chat): boolean | undefined {
  const mode = asString(valueAt(root, ['citation_options', 'mode']));
  return mode === undefined ? undefined : !/^(?:off|disabled)$/i.test(mode);
}

/** Tags would break an answer that must be JSON. */
export function wantsJson({ root }: Chat): boolean {
  return asString(valueAt(root, ['response_format', 'type']))?.startsWith('json') ?? false;
}

export function ground(
  chat: Chat,
  mode: Outgoing['grounding'],
  profile: Pick<Profile, 'keyedSources' | 'sendsPrompt'> = {},
): Grounding {
  const form = profile.keyedSources ? 'keyed' : 'tagged';
  const hasDocuments = mode === 'inline' && chat.documents.length > 0;
  // Asked for tags before there is a result, a small model invents one instead of calling the tool.
  const hasSources = hasDocuments || chat.calls.some(({ result }) => result);
  const byDefault = (hasDocuments || chat.grounding === 'inline') && !wantsJson(chat);
  const asksForTags = mode === 'inline' && hasSources && (wantsCitations(chat) ?? byDefault);
  const keys = form === 'keyed' ? new SourceKeys() : undefined;

  const preamble: Piece[][] = [];
  if (hasDocuments) {
    const documents = keys ? keys.write(sourceGroups(chat)[0]!) : taggedDocuments(chat);
    preamble.push([{ text: '<documents>\n' }, ...documents, { text: '\n</documents>' }]);
  }
  // A small model forgets an instruction that stands far above a tool's result, so a prompt of ours ends on it. A
  // hosted model needs no reminder, and is trained to distrust instructions inside a result.
  const asksLast = asksForTags && profile.sendsPrompt;
  if (asksForTags && !asksLast) preamble.push([{ text: citingInstruction(form) }]);
  const choice = chat.tools.length > 0 ? (bindingChoice(chat)?.kind ?? 'auto') : 'none';
  const mustCall = choice === 'required' || choice === 'named';

  return {
    preamble: joinPieces(preamble, '\n\n'),
    closing: asksLast && !mustCall ? [{ text: closingInstruction(choice === 'auto') }] : [],
    asksForTags,
    writeResult(result) {
      const items = asksForTags || keys ? resultSources(chat, result) : [];
      if (items.length === 0) return resultPieces(result);
      if (!keys) return taggedResult(items);
      if (!asksForTags && !isKeyed(result, items)) return resultPieces(result);
      const keepsItsKeys = keys.count === 0 && !asksForTags;
      const keyed = keys.write(items);
      return keepsItsKeys ? resultPieces(result) : keyed;
    },
    labels: () => keys?.labels(chat, asksForTags) ?? labelsOf(chat),
  };
}
