/** A model's text must not move the cursor or retitle the window, so control characters are shown as their pictures. */
export function forTerminal(text: string): string {
  return text.replace(/\r(?=\n)|(?![\n\t])\p{Cc}/gu, (mark, at: number) => {
    if (text.startsWith('\r\n', at)) return '';
    return mark < ' ' ? String.fromCharCode(0x2400 + mark.charCodeAt(0)) : '\uFFFD';
  });
}

/** One line of at most `width` characters. */
export function abridge(text: string, width = 160): string {
  const line = text
    .slice(0, width * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}

export function printProgress(text: string): void {
  process.stderr.write(`${forTerminal(text)}\n`);
}

/** Aborts at the first Ctrl-C, so that what is finished can be kept. A second one ends the process as usual. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, function stop() {
      controller.abort();
      // Not `once`: the listener that clears temporary files would then find itself alone, and end the process now.
      setImmediate(() => process.off(signal, stop));
    });
  }
  return controller.signal;
}
