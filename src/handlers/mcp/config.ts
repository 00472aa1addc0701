// VS Code's mcp.json: https://code.visualstudio.com/docs/copilot/customization/mcp-servers
import { homedir } from 'node:os';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { ok, problem, type Problem, type Result } from '../../common/result';
import { printAsText } from '../../json/print';
import { asArray, asObject, asString, toJsonObject, type JsonLike, type JsonObject } from '../../json/value';
import { pathFrom } from '../../trust/paths';
import { findSecretShapes } from '../../trust/secret-shapes';
import { isSecret, secretsAmong } from '../../trust/secrets';

export interface ImportedServer {
  /** The handler that reaches it. */
  spec: JsonObject;
  /** The variables that now stand for its inputs and secrets, each with the value that was written, if one was. */
  variables: Map<string, string | undefined>;
}

/** Wider than what is masked, since asking for one variable too many does no harm. */
const SECRET_NAME = /key|token|secret|password|credential|authorization|cookie/i;

/** Turns an entry of `servers` into a handler for a chat in `folder`. A secret is not copied into the chat. */
export function importServer(
  name: string,
  entry: JsonObject,
  workspace: string,
  folder: string,
): Result<ImportedServer, Problem<'unsupported'>> {
  if (entry.get('type') === 'sse')
    return problem('unsupported', 'It uses the older SSE transport. Chatfile speaks stdio and streamable HTTP.');
  if (entry.has('envFile'))
    return problem('unsupported', 'It reads an "envFile". Name those variables under "env" instead.');
  const variables: ImportedServer['variables'] = new Map();
  const unknown: string[] = [];
  const refer = (words: string, value?: string): string => {
    const variable = words.replace(/\W+/g, '_').toUpperCase();
    variables.set(variable, value);
    return `\${env:${variable}}`;
  };
  const cwd = path.resolve(workspace, asString(entry.get('cwd'))?.replace('${workspaceFolder}', '.') ?? '.');
  const known = new Map([
    ['workspaceFolder', pathFrom(cwd, workspace)],
    ['workspaceFolderBasename', path.basename(workspace)],
    ['userHome', homedir()],
    ['pathSeparator', '/'],
    ['/', '/'],
  ]);
  const translate = (value: JsonLike): string =>
    printAsText(value).replace(/\$\{([^}]*)\}/g, (whole, inner: string) => {
      if (inner.startsWith('input:')) return refer(inner.slice('input:'.length));
      if (!inner.startsWith('env:') && !known.has(inner)) unknown.push(whole);
      return known.get(inner) ?? whole;
    });
  const texts = (key: string, prefix: string): JsonLike | undefined => {
    const members = [...(asObject(entry.get(key)) ?? [])].filter(([, value]) => value !== null);
    const translated = members.map(([member, value]): [string, string] => {
      const text = printAsText(value);
      return [
        member,
        (SECRET_NAME.test(member) || holdsSecret(member, text)) && !text.includes('${')
          ? refer(prefix + member, text)
          : translate(text),
      ];
    });
    return translated.length > 0 ? new Map(translated) : undefined;
  };
  // `--token X`, `--token=X` and `TOKEN=X` name their value. A database's URL stands alone.
  const word = (value: JsonLike, i: number, words: JsonLike[]): string => {
    const text = printAsText(value);
    const [, lead = '', flag, rest = text] = /^(([\w-]+)(?:=|: ))(.*)$/s.exec(text) ?? [];
    const label = (flag ?? /^--[\w-]+$/.exec(printAsText(words[i - 1] ?? ''))?.[0] ?? `argument ${i}`).replace(
      /^-+/,
      '',
    );
    const isHidden = !text.includes('${') && !rest.startsWith('-') && holdsSecret(label, rest);
    return isHidden ? lead + refer(`${name} ${label}`, rest) : translate(text);
  };
  const address = (url: string): string =>
    url.replace(/(?<=[?&]([\w-]+)=)[^&#$]+/g, (value, parameter: string) =>
      isSecret(parameter, value) ? refer(`${name} ${parameter}`, unescape(value)) : value,
    );
  const mcp = entry.has('url')
    ? { url: address(translate(entry.get('url')!)), headers: texts('headers', `${name} `) }
    : {
        command: [entry.get('command') ?? '', ...(asArray(entry.get('args')) ?? [])].map(word),
        cwd: path.relative(folder, cwd) ? pathFrom(folder, cwd) : undefined,
        env: texts('env', ''),
      };
  if (unknown[0]) return problem('unsupported', `It uses ${unknown[0]}, which only the editor can fill in.`);
  return ok({ spec: toJsonObject({ mcp }), variables });
}

function holdsSecret(name: string, value: string): boolean {
  return secretsAmong([[name, value]]).length > 0 || findSecretShapes(value, { isError: false }).length > 0;
}
