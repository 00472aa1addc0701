import { readArguments } from '../chat/messages';
import { mintCallId } from '../chat/progress';
import { readChat } from '../chat/read';
import { printJson } from '../json/print';
import { toJson, toJsonObject, type JsonLike, type JsonObject } from '../json/value';
import type { Labels } from '../outgoing/labels';
import { resolveTarget } from '../profiles/target';
import type { ProfileName, Target } from '../profiles/types';
import { ReplyDraft } from './draft';
import type { ModelRequest } from './protocol';
import { ANY_MODEL } from './signatures';

/**
 * Imports the model's earlier turns in a request. Where a turn has the same form as a reply, the reply's reader takes
 * it, so that its signatures and their order are stored just as a run stores them.
 */
export class TurnImporter {
  /** Those read so far. A call that came with no id has been given one. */
  readonly calls: { id: string; name: string }[] = [];
  private readonly ids = new Set<string | undefined>();
  private readonly target: Target;

  constructor(
    endpoint: ProfileName,
    model: string | undefined,
    private readonly reader: ModelRequest['reader'],
    private readonly labels: Labels,
  ) {
    const target = resolveTarget(readChat(toJson({ endpoint, model: model ?? ANY_MODEL })));
    if (!target.ok) throw new Error(target.message);
    this.target = target.value;
  }

  /** `asReply` is the turn, wrapped as the API wraps a reply. */
  read(asReply: JsonLike): JsonObject {
    const draft = new ReplyDraft(this.labels);
    const text = printJson(asReply);
    this.reader(draft)(JSON.parse(text) as object, text);
    const { reasoning, content, calls, signatures, media, citations, hostedCalls } = draft.toReply(this.target);
    const toolCalls = calls.map(({ id = mintCallId(this.calls.length, this.ids), name, arguments: written }) => {
      this.ids.add(id);
      this.calls.push({ id, name });
      return { id, type: 'function', function: { name, arguments: readArguments(written) ?? written } };
    });
    const parts = media && [...(content ? [{ type: 'text', text: content }] : []), ...media];
    return toJsonObject({
      role: 'assistant',
      reasoning_content: reasoning || undefined,
      content: parts ?? (content || (calls.length > 0 ? undefined : '')),
      citations,
      tool_calls: calls.length > 0 ? toolCalls : undefined,
      meta: (signatures ?? hostedCalls) && { hosted_calls: hostedCalls, signatures },
    });
  }
}
