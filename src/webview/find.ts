declare global {
  interface Window {
    find: (...query: unknown[]) => boolean;
  }
}

/** Long enough for the parts around a match to be laid out, which moves it. */
const SETTLE_MS = 100;

/** In a browser, the editor's Find calls `window.find`, which selects a match but scrolls only the page as a whole. */
export function scrollToMatches(): void {
  const find = window.find.bind(window);
  window.find = (...query) => {
    if (!find(...query)) return false;
    revealSelection();
    setTimeout(revealSelection, SETTLE_MS);
    return true;
  };
}

function revealSelection(): void {
  const selection = getSelection();
  const scroller = selection?.anchorNode?.parentElement?.closest('.scroller');
  if (!selection || !scroller) return;
  const [match, sight] = [selection.getRangeAt(0).getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (match.top < sight.top || match.bottom > sight.bottom)
    scroller.scrollTop += match.top - sight.top - sight.height / 2;
}
