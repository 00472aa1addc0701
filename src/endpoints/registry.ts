import type { Profile, ProtocolName } from '../profiles/types';
import { anthropic } from './anthropic/protocol';
import { cohere } from './cohere/protocol';
import type { Importer } from './importer';
import { mistral, openai } from './openai/protocol';
import type { Protocol } from './protocol';
import { raw } from './raw/protocol';
import { responsesImporter } from './responses/importer';
import { vscode } from './vscode/protocol';

/** Where two importers recognise the same body, the earlier one reads it. */
const PROTOCOLS: Record<ProtocolName, Protocol> = {
  anthropic,
  cohere,
  openai,
  mistral,
  raw,
  vscode,
};

export function protocolOf({ protocol }: Pick<Profile, 'protocol'>): Protocol {
  return PROTOCOLS[protocol];
}

export const IMPORTERS: readonly Importer[] = [
  ...Object.values(PROTOCOLS).flatMap(({ importer }) => importer ?? []),
  // Chatfile reads this API's traffic, but does not send to it.
  responsesImporter,
];
