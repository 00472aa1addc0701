import { hostedKind } from '../chat/read';
import { printJson } from '../json/print';
import { asBoolean, asObject, type JsonLike } from '../json/value';
import type { Outgoing, OutgoingCall } from '../outgoing/types';
import type { Profile } from '../profiles/types';

const NO_PARAMETERS = { type: 'object', properties: {} };

/** A message in the form that OpenAI, Mistral and Cohere share. */
export type SentMessage = { role: string } & Record<string, JsonLike | undefined>;

// A type, not an interface, so that it counts as JSON.
type FunctionSpec = { name: string; description?: string; parameters?: JsonLike; strict?: boolean };

/** The tools with only the keys that the API knows, since a framework's own keys are refused. */
export function functionSpecs({ tools, adjustments }: Outgoing, profile: Profile): FunctionSpec[] {
  return tools.flatMap(({ name, description, parameters, definition, path, functionPath }) => {
    if (hostedKind(definition)) return [];
    if (name === '') {
      adjustments.content(path, 'A tool that is not a named function was left out.');
      return [];
    }
    const strict = asBoolean(definition.get('strict'));
    if (strict && !profile.strictTools)
      adjustments.content(
        [...functionPath, 'strict'],
        `A tool's "strict" was left out: ${profile.title} does not take it.`,
      );
    const written = parameters ?? undefined;
    const schema = profile.needsSchema && !asObject(written)?.size ? NO_PARAMETERS : written;
    return { name, description, parameters: schema, strict: profile.strictTools ? strict : undefined };
  });
}

/** The form of tool that OpenAI, Mistral and Cohere share. */
export function functionTools(outgoing: Outgoing, profile: Profile): JsonLike[] {
  return functionSpecs(outgoing, profile).map((spec) => ({ type: 'function', function: spec }));
}

export function functionCall({ id, name, arguments: args }: OutgoingCall): Record<string, JsonLike> {
  return { id, type: 'function', function: { name, arguments: printJson(args) } };
}
