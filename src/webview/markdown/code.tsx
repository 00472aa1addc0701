import { t } from '@vscode/l10n';
import type { ComponentChild, VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { CopyButton } from '../controls';

let grammars: { highlight: (code: string, language: string) => ComponentChild } | undefined;

/** Code, coloured once the grammars have loaded. They are large, so a chat with no code never loads them. */
function Highlighted({ code, language }: { code: string; language: string }): VNode {
  const [loaded, setLoaded] = useState(grammars);
  useEffect(() => {
    if (loaded || !language) return;
    // Many blocks may be waiting for them, and must not all be coloured in one frame.
    void import('./highlight').then(({ highlight }) =>
      requestIdleCallback(() => setLoaded((grammars = { highlight }))),
    );
  }, [loaded, language]);
  return <>{useMemo(() => (loaded && language ? loaded.highlight(code, language) : code), [loaded, code, language])}</>;
}

interface CodeBlockProps {
  code: string;
  language: string;
  /** Drawn instead of the coloured code, when citations cover it. */
  children?: ComponentChild;
  onCopy: () => void;
}

export function CodeBlock({ code, language, children, onCopy }: CodeBlockProps): VNode {
  return (
    <div class="code-block">
      <pre tabIndex={0}>
        <code>{children ?? <Highlighted code={code} language={language} />}</code>
      </pre>
      <div class="actions">
        <CopyButton label={t('Copy Code')} onCopy={onCopy} />
      </div>
    </div>
  );
}
