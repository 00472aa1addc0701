import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import ts from 'typescript';

/** Calls `visit` with each node of the interface's code, and with its file and text for a report. */
function forEachNode(visit) {
  for (const file of globbySync('src/{vscode,webview}/**/*.{ts,tsx}')) {
    const walk = (node) => {
      visit(node, () => `${file}: ${node.getText()}`);
      ts.forEachChild(node, walk);
    };
    walk(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true));
  }
}

/**
 * Every `vscode.l10n.t(…)` and bare `t(…)` of the interface, with its message if that is a literal.
 * @vscode/l10n-dev does not see the bare ones.
 */
export function translationCalls() {
  const calls = [];
  forEachNode((node, code) => {
    if (!ts.isCallExpression(node) || !/(^|\bl10n\s*\.)t$/.test(node.expression.getText())) return;
    const [first] = node.arguments;
    calls.push({
      code: code(),
      message: ts.isStringLiteralLike(first) ? first.text : undefined,
      runsOnLoad: !ts.findAncestor(node, ts.isFunctionLike),
    });
  });
  return calls;
}

const SHOWN_KEYS =
  /^(?:title|label|aria-label|alt|placeholder|placeHolder|prompt|tooltip|description|detail|summary|message)$/;
const SHOWING_CALLS = /^(?:notify|.*\.(?:show\w+Message|setStatusBarMessage))$/;

/** English that is written straight into a page, a label or a message, with no `t(…)` around it. */
export function untranslatedTexts() {
  const found = [];
  forEachNode((node, code) => {
    const { parent } = node;
    if (ts.isJsxText(node) && /[a-z]{2}/.test(node.text)) found.push(code());
    const isLiteral = ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
    if (!isLiteral || !/^.[A-Z][a-z]+ [A-Za-z]/.test(node.getText())) return;
    const isNamed = ts.isJsxAttribute(parent) || ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent);
    const isShown = isNamed
      ? SHOWN_KEYS.test(parent.name.getText())
      : ts.isCallExpression(parent) && SHOWING_CALLS.test(parent.expression.getText());
    if (isShown) found.push(code());
  });
  return found;
}
