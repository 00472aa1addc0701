import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import ts from 'typescript';

/**
 * Every `vscode.l10n.t(…)` and bare `t(…)` of the interface, with its message if that is a literal.
 * @vscode/l10n-dev does not see the bare ones.
 */
export function translationCalls() {
  const calls = [];
  for (const file of globbySync('src/{vscode,webview}/**/*.{ts,tsx}')) {
    const visit = (node) => {
      if (ts.isCallExpression(node) && /(^|\bl10n\s*\.)t$/.test(node.expression.getText())) {
        const [first] = node.arguments;
        calls.push({
          code: `${file}: ${node.getText()}`,
          message: ts.isStringLiteralLike(first) ? first.text : undefined,
          runsOnLoad: !ts.findAncestor(node, ts.isFunctionLike),
        });
      }
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true));
  }
  return calls;
}
