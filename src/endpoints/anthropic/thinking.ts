// Each Claude takes its own forms of thinking. The facts are those of the model table in @ai-sdk/anthropic.
import { valueAt, withValueAt } from '../../json/path';
import { asArray, asNumber, asObject, asString, toJsonObject, type JsonObject } from '../../json/value';
import { prefixOf } from '../../outgoing/outgoing';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { leaveOut, take } from '../settings';
import { ownSignature } from '../signatures';
import { isThinking } from './blocks';

const MIN_BUDGET = 1024;
const BUDGETS = new Map(Object.entries({ minimal: MIN_BUDGET, low: 2048, medium: 8192, high: 16_384 }));
/** Room for adaptive thinking, which has no budget of its own and counts towards `max_tokens`. */
const ADAPTIVE_TOKENS = { usual: 24_576, highest: 57_344 };

/** Turns `reasoning_effort` and `thinking` into what one model takes, and reports each change of their meaning. */
export class Thinking {
  private readonly model: string;
  private readonly version: number;
  /** The key that asked for thinking, which a note must name. */
  private readonly askedBy: 'thinking' | 'reasoning_effort';
  private readonly hasOwnEffort: boolean;
  private config: JsonObject;

  constructor(
    private readonly settings: JsonObject,
    private readonly outgoing: Outgoing,
    private readonly target: Target,
  ) {
    this.model = target.model ?? '';
    this.version = claudeVersion(this.model);
    this.askedBy = settings.has('thinking') ? 'thinking' : 'reasoning_effort';
    this.hasOwnEffort = this.effort !== undefined;
    const written = settings.get('thinking');
    // Other APIs take a plain switch.
    const switched = typeof written === 'boolean' && { type: written ? this.usualType : 'disabled' };
    this.config = switched ? toJsonObject(switched) : new Map(asObject(written));
  }

  /** Changes the settings, and gives the tokens to set aside for thinking. */
  apply(): number {
    this.readEffort();
    this.fitTypeToModel();
    this.fitEffortToModel();
    const budget = this.type === 'enabled' ? this.fitBudget() : 0;
    const obstacle = this.type === 'enabled' && this.obstacleToBudget(budget);
    if (obstacle) {
      this.note(
        this.askedBy,
        `was left out: Anthropic refuses ${this.askedBy === 'thinking' ? 'it' : 'thinking'} ${obstacle}`,
      );
      this.config.clear();
    }
    const thinks = this.type === 'enabled' || this.type === 'adaptive';
    // From Claude 4.7 on, the reasoning comes back empty unless it is asked for.
    if (thinks && this.version >= 4.7 && !this.config.has('display')) this.config.set('display', 'summarized');
    if (this.config.size > 0) this.settings.set('thinking', this.config);
    else this.settings.delete('thinking');
    if (thinks) this.dropSampling();

    if (this.type === 'enabled') return budget;
    const mayThink = this.type === undefined ? this.version >= 5 : this.type !== 'disabled';
    return mayThink ? ADAPTIVE_TOKENS[this.isAboveHigh ? 'highest' : 'usual'] : 0;
  }

  private get type(): string | undefined {
    return asString(this.config.get('type'));
  }

  /** From Claude 4.6 on, a model is given an effort and not a budget. */
  private get usualType(): string {
    return this.version >= 4.6 ? 'adaptive' : 'enabled';
  }

  private get alwaysThinks(): boolean {
    return /fable|mythos/.test(this.model) || (this.version >= 5.5 && !this.model.includes('haiku'));
  }

  private get effort(): string | undefined {
    return asString(valueAt(this.settings, ['output_config', 'effort']));
  }

  private set effort(effort: string) {
    this.settings.set('output_config', withValueAt(this.settings.get('output_config'), ['effort'], effort));
  }

  private get isAboveHigh(): boolean {
    return this.effort === 'xhigh' || this.effort === 'max';
  }

  private readEffort(): void {
    const effort = asString(take(this.settings, 'reasoning_effort'));
    if (effort === undefined) return;
    const hasOwnThinking = this.askedBy === 'thinking';
    if (effort === 'none') {
      if (!hasOwnThinking && this.version >= 5) this.config.set('type', 'disabled');
      else if (hasOwnThinking && this.type !== 'disabled')
        this.note('reasoning_effort', 'was left out: "thinking" decides');
    } else if (this.version >= 4.6) {
      if (!hasOwnThinking) this.config.set('type', 'adaptive');
      if (this.effort === undefined) this.effort = effort;
      else if (this.effort !== effort) this.note('reasoning_effort', 'was left out: "output_config" decides');
    } else if (hasOwnThinking) {
      this.note('reasoning_effort', 'was left out: "thinking" decides');
    } else {
      const limit = asNumber(this.settings.get('max_tokens')) ?? Infinity;
      const budget = Math.min(BUDGETS.get(effort) ?? BUDGETS.get('high')!, Math.floor(limit / 2));
      this.config = toJsonObject({ type: 'enabled', budget_tokens: Math.max(MIN_BUDGET, budget) });
    }
  }

  /** Adaptive thinking came with Claude 4.6, and budgets went with 4.7. */
  private fitTypeToModel(): void {
    const { type, version, config } = this;
    const isUnknown = (type === 'enabled' && version >= 4.7) || (type === 'adaptive' && version > 0 && version < 4.6);
    if (isUnknown) {
      config.set('type', this.usualType).delete('budget_tokens');
      config.delete('token_budget');
      this.note('thinking', `was sent as "${this.usualType}", the only kind that this model takes`);
    } else if (type === 'disabled' && this.alwaysThinks) {
      config.set('type', 'adaptive');
      this.effort ??= 'low';
      this.note(this.askedBy, `was sent as the effort "${this.effort}": this model always thinks`);
    } else if (type === undefined && this.alwaysThinks) {
      config.set('type', 'adaptive');
    }
  }

  private fitEffortToModel(): void {
    const sendAs = (effort: string, reason: string): void => {
      const key = this.hasOwnEffort ? 'output_config' : 'reasoning_effort';
      this.outgoing.adjustments.setting(key, `The effort "${this.effort}" was sent as "${effort}": ${reason}.`);
      this.effort = effort;
    };
    if (this.effort === 'minimal') sendAs('low', 'Anthropic has no lower one');
    if (this.effort === 'xhigh' && this.version === 4.6) sendAs('high', 'this model has only "high" and "max"');
    if (this.isAboveHigh && this.type === 'disabled' && this.version >= 5 && !this.model.includes('sonnet'))
      sendAs('high', 'this model takes no higher one without thinking');
  }

  private fitBudget(): number {
    // `token_budget` is Cohere's spelling, and optional there.
    const written = asNumber(take(this.config, 'token_budget') ?? this.config.get('budget_tokens'));
    const budget = Math.max(MIN_BUDGET, written ?? BUDGETS.get('medium')!);
    if (written !== undefined && written < budget)
      this.note('thinking', `was sent with a budget of ${MIN_BUDGET} tokens, the least that Anthropic takes`);
    this.config.set('budget_tokens', budget);
    return budget;
  }

  /** Adaptive thinking has none of these limits. */
  private obstacleToBudget(budget: number): string | undefined {
    const { messages, toolChoice } = this.outgoing;
    if (toolChoice?.kind === 'required' || toolChoice?.kind === 'named') return 'when a call is forced';
    if (prefixOf(messages)) return 'when a message is continued';
    if (budget >= (asNumber(this.settings.get('max_tokens')) ?? Infinity))
      return 'unless "max_tokens" is above its budget';
    const opening = messages[messages.findLastIndex(({ role }) => role === 'user') + 1];
    if (opening?.role !== 'assistant') return undefined;
    const blocks = asArray(ownSignature(opening, this.target, 'blocks')) ?? [];
    const hasThought = blocks.some((block) => isThinking(asString(valueAt(block, ['type']))));
    return hasThought ? undefined : 'in a turn that began without it';
  }

  private dropSampling(): void {
    const { settings } = this;
    const refused = asNumber(settings.get('temperature')) === 1 ? ['top_k'] : ['temperature', 'top_k'];
    if ((asNumber(settings.get('top_p')) ?? 0) < 0.95) refused.push('top_p');
    leaveOut(settings, refused, 'Anthropic refuses it while the model thinks', this.outgoing.adjustments);
  }

  private note(key: string, change: string): void {
    this.outgoing.adjustments.setting(key, `"${key}" ${change}.`);
  }
}
