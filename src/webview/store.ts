import { useLayoutEffect, useReducer, useRef } from 'preact/hooks';

/** A page's state. A component is drawn again only when the part that it selects changes. */
export class Store<State extends object> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: State) {}

  set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    for (const listener of this.listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<State extends object, Part>(store: Store<State>, select: (state: State) => Part): Part {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const part = select(store.state);
  const drawn = useRef({ select, part });
  drawn.current = { select, part };
  useLayoutEffect(() => {
    const check = (): void => {
      if (drawn.current.select(store.state) !== drawn.current.part) redraw();
    };
    check();
    return store.subscribe(check);
  }, [store]);
  return part;
}
