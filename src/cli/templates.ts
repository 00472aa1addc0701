import type { HubAccess, TemplateAccess } from '../prompt/source/types';
import { cliFetch } from './fetch';
import { approverFor, scopeOf } from './trust';

/** For a command of the user's that renders a prompt, and so may download an `hf:` template. */
export function cliTemplateAccess(
  file: string,
  options: { trust?: boolean; refresh?: boolean },
  signal = new AbortController().signal,
): TemplateAccess {
  const token = process.env.HF_TOKEN?.trim() || undefined;
  const hub = { fetch: cliFetch, signal, token, refresh: options.refresh, progress: downloadProgress() };
  return { scope: scopeOf(file), approve: approverFor(options, signal), hub };
}

/** A line for each file, and for each quarter of a large one. */
function downloadProgress(): HubAccess['progress'] {
  let last = '';
  return (file, bytes, total = 0) => {
    const quarters = total > 1e6 ? Math.floor((4 * bytes) / total) : 0;
    const line = `Downloading ${file}${total > 1e6 ? `: ${25 * quarters}% of ${(total / 1e6).toFixed(1)} MB` : ''}`;
    if (line !== last) console.error((last = line));
  };
}
