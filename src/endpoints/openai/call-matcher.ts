import type { JsonLike } from '../../json/value';
import type { ReplyDraft } from '../draft';

export interface CallFragment {
  index?: unknown;
  id?: unknown;
  function?: { name?: unknown; arguments?: unknown } | null;
  /** Gemini's signature. */
  extra_content?: JsonLike;
}

/** Finds a fragment's call. Servers leave out `index`, start it at 1 or give every call 0, and blank or repeat `id`. */
export function callMatcher(draft: ReplyDraft): (fragment: CallFragment) => number {
  const byIndex = new Map<unknown, number>();
  const byId = new Map<unknown, number>();
  let latest: number | undefined;
  return ({ index, id, function: more }) => {
    const hasIndex = typeof index === 'number';
    let call = hasIndex ? byIndex.get(index) : (byId.get(id) ?? latest);
    if (call !== undefined) {
      const known = draft.callAt(call);
      if (id && known.id && id !== known.id) call = byId.get(id) ?? (more?.name ? undefined : call);
      else if (more?.name && more.arguments && isWholeJson(known.arguments)) call = undefined;
      else if (opensObject(more?.arguments) && known.arguments !== '{}' && isWholeJson(known.arguments)) {
        // A second call to the same tool, with nothing to mark it but its arguments.
        call = draft.openCall();
        draft.addToCall(call, { name: known.name });
      }
    }
    latest = call ?? draft.openCall();
    if (hasIndex) byIndex.set(index, latest);
    if (id) byId.set(id, latest);
    return latest;
  };
}

/** A stray `{}` after a call's arguments is not another call. */
function opensObject(fragment: unknown): boolean {
  return typeof fragment === 'string' && /^\s*\{(?!\})/.test(fragment);
}

export function isWholeJson(text: string): boolean {
  try {
    return text.trimEnd().endsWith('}') && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}
