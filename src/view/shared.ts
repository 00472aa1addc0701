import path from 'node:path';
import { isInherited, type LoadedChat } from '../chat/loaded';
import { fromPointer, toPointer, type Path } from '../json/path';
import type { SharedView, SourceView, TurnView } from './types';

// Marks what a page shows but the chat's own file does not hold, so that it is labelled and never edited from there.

/** Where a value is written, if not at its own place in the chat's file. */
export function sharedAt(loaded: LoadedChat, at: Path): SharedView | undefined {
  const { file, reference } = loaded.placeOf(at);
  if (!reference && !isInherited(loaded, at)) return undefined;
  return { file: path.basename(file.path), pointer: toPointer(at) };
}

export function markDocument(loaded: LoadedChat, view: SourceView): SourceView {
  return { ...view, shared: sharedAt(loaded, fromPointer(view.pointer)) };
}

export function markTurn(loaded: LoadedChat, view: TurnView): TurnView {
  const at = fromPointer(view.pointer);
  return {
    ...view,
    shared: sharedAt(loaded, [...at, 'content']),
    isInherited: isInherited(loaded, at),
    calls: view.calls.map(({ result, ...call }) => ({
      ...call,
      result: result && { ...result, shared: sharedAt(loaded, fromPointer(result.pointer)) },
    })),
  };
}
