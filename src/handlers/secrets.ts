import { printJson } from '../json/print';
import type { JsonObject } from '../json/value';
import { valueOfVariable, variablesIn } from '../trust/environment';
import { Mask } from '../trust/mask';
import { isSecret, looksLikeToken, secretsInEnvironment, type Secret } from '../trust/secrets';

/** A variable with the header, parameter or flag that it fills, as in `"Authorization":"Bearer ${env:SHOP}"`. */
const FILLED = /(?<![\w-])([\w-]+)["=:, ]+(?:[A-Za-z]+ )?\$\{env:([^}]*)\}/g;

/** The masks for what handlers return and print. */
export class HandlerSecrets {
  private readonly known: Secret[];
  private readonly seen = new WeakSet<JsonObject>();
  private masks: { data?: Mask; error?: Mask } = {};

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    keyVariables: readonly string[],
  ) {
    this.known = secretsInEnvironment(env, keyVariables);
  }

  get inResults(): Mask {
    return (this.masks.data ??= new Mask(this.known, 'data'));
  }

  get inErrors(): Mask {
    return (this.masks.error ??= new Mask(this.known, 'error'));
  }

  /** From now on, also masks the secrets that these handlers send. */
  addFrom(handlers: JsonObject): void {
    if (this.seen.has(handlers)) return;
    this.seen.add(handlers);
    this.add(secretsSentBy(handlers, this.env));
  }

  add(secrets: Secret[]): void {
    const added = secrets.filter(({ value }) => !this.known.some((one) => one.value === value));
    if (added.length > 0) this.masks = {};
    this.known.push(...added);
  }
}

/** The `${env:…}` variables of these handlers that are secrets by their use or their look, whatever they are called. */
function secretsSentBy(handlers: JsonObject, env: NodeJS.ProcessEnv): Secret[] {
  const written = printJson(handlers);
  const uses = [...written.matchAll(FILLED)];
  return variablesIn(written).flatMap((name) => {
    const value = valueOfVariable(name, env) ?? '';
    const isUsedAsSecret = uses.some(([, place, variable]) => variable === name && isSecret(place!, value));
    return isUsedAsSecret || looksLikeToken(name, value) ? [{ label: name, value }] : [];
  });
}
