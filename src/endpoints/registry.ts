import type { Profile, ProtocolName } from '../profiles/types';
import { anthropic } from './anthropic/protocol';
import { bedrock } from './bedrock/protocol';
import { cohere } from './cohere/protocol';
import { gemini } from './gemini/protocol';
import type { Importer } from './importer';
import { ollama } from './ollama/protocol';
import { mistral, openai } from './openai/protocol';
import type { Protocol } from './protocol';
import { raw } from './raw/protocol';
import { responses } from './responses/protocol';
import { vertexClaude } from './vertex/claude';
import { vscode } from './vscode/protocol';

/** Where two importers recognise the same body, the earlier one reads it. */
const PROTOCOLS: Record<ProtocolName, Protocol> = {
  bedrock,
  gemini,
  'vertex-claude': vertexClaude,
  ollama,
  anthropic,
  cohere,
  openai,
  mistral,
  responses,
  raw,
  vscode,
};

export function protocolOf({ protocol }: Pick<Profile, 'protocol'>): Protocol {
  return PROTOCOLS[protocol];
}

export const IMPORTERS: readonly Importer[] = Object.values(PROTOCOLS).flatMap(({ importer }) => importer ?? []);
