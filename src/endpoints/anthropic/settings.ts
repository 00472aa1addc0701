import { withValueAt } from '../../json/path';
import { asObject, toJson, type JsonObject } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { leaveOut, schemaOf, take } from '../settings';
import { Thinking } from './thinking';

/** The API has no default of its own. */
const ANSWER_TOKENS = 8192;

/** Brings the settings that Anthropic takes in another form, or not together, to what it takes. */
export function translateSettings(settings: JsonObject, outgoing: Outgoing, target: Target): void {
  const { adjustments } = outgoing;
  translateUser(settings, adjustments);

  const tier = settings.get('service_tier');
  if (tier !== 'auto' && tier !== 'standard_only')
    leaveOut(settings, ['service_tier'], 'Anthropic takes only "auto" or "standard_only"', adjustments);

  const schema = schemaOf(settings.get('response_format'));
  if (schema && take(settings, 'response_format')) {
    const format = toJson({ type: 'json_schema', schema });
    settings.set('output_config', withValueAt(settings.get('output_config'), ['format'], format));
  }
  leaveOut(settings, ['response_format'], 'Anthropic takes only a schema', adjustments);

  const thinkingTokens = new Thinking(settings, outgoing, target).apply();
  if (claudeVersion(target.model) >= 4.1 && settings.has('temperature'))
    leaveOut(settings, ['top_p'], 'this model refuses it beside "temperature"', adjustments);
  if (!settings.has('max_tokens')) settings.set('max_tokens', ANSWER_TOKENS + thinkingTokens);
}

/** Anthropic's `metadata` holds the user's id and nothing else. */
function translateUser(settings: JsonObject, adjustments: Adjustments): void {
  const metadata = new Map(asObject(take(settings, 'metadata')));
  const [ownId, user] = [take(metadata, 'user_id'), take(settings, 'user')];
  if (ownId ?? user) settings.set('metadata', toJson({ user_id: ownId ?? user }));
  if (ownId && user && ownId !== user) adjustments.setting('user', '"user" was left out: "metadata" names another.');
  if (metadata.size > 0) adjustments.setting('metadata', 'Of "metadata", Anthropic takes only "user_id".');
}
