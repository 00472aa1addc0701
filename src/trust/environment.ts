/** The only source of a key for `--base-url`. */
export const BASE_URL_KEY_VARIABLE = 'CHATFILE_API_KEY';

const REFERENCE = /\$\{env:([^}]*)\}/g;

/** Windows ignores the case of a variable's name, so we do everywhere. */
export function isKeyVariable(name: string, keyVariables: readonly string[]): boolean {
  return [BASE_URL_KEY_VARIABLE, ...keyVariables].some((key) => key.toUpperCase() === name.toUpperCase());
}

/** The environment that a child process gets. */
export function withoutKeys(env: NodeJS.ProcessEnv, keyVariables: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isKeyVariable(name, keyVariables)));
}

/** The names in the text's `${env:NAME}` references. */
export function variablesIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(REFERENCE), ([, name]) => name!))];
}

export function replaceVariables(text: string, valueOf: (name: string) => string): string {
  return text.replace(REFERENCE, (_, name: string) => valueOf(name));
}

export function valueOfVariable(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return Object.entries(env).find(([other]) => isSameName(name, other))?.[1];
}

/** On Windows, a spread would leave both `Path` and `PATH`, and Node would pass on whichever sorts first. */
export function withVariables(env: NodeJS.ProcessEnv, added: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = Object.keys(added);
  const kept = Object.entries(env).filter(([name]) => !names.some((other) => isSameName(name, other)));
  return { ...Object.fromEntries(kept), ...added };
}

function isSameName(a: string, b: string): boolean {
  return process.platform === 'win32' ? a.toUpperCase() === b.toUpperCase() : a === b;
}
