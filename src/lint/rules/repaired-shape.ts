import { openaiResponses } from '../../profiles/openai-family';
import type { Shape } from '../../profiles/types';
import { adjustmentsIn } from '../adjustments';
import { question } from '../examples';
import { setKey } from '../fixes';
import type { Finding, LintContext, Rule } from '../types';

const UNWRAPPED_TOOL = 'a tool that is not {"type": "function", "function": …}';

const WORDING: Record<Shape, string> = {
  'empty-tools': 'an empty list of tools',
  'bare-tool': UNWRAPPED_TOOL,
  'untyped-tool': UNWRAPPED_TOOL,
  'developer-role': 'the role "developer"',
  'result-value': 'a result that is not text',
  reasoning_content: '"reasoning_content"',
  tool_plan: '"tool_plan"',
  name: '"name" on a message that is not a result',
  'object-arguments': 'arguments as an object',
  'untyped-call': 'a call without "type": "function"',
  'call-index': '"index" on a call',
};

export const repairedShape: Rule = {
  id: 'repaired-shape',
  severity: 'warning',
  summary: 'The provider refuses a form that Chatfile converts on the way out.',
  explanation:
    "A chat file allows every API's spelling, and Chatfile sends each API its own. Code that sends these messages " +
    'as they stand will be refused. Each kind is reported once, and never on what a run wrote. ' +
    '`chatfile render --request` shows what is really sent.',
  example: { endpoint: 'mistral', messages: [{ role: 'developer', content: 'Be brief.' }, question] },
  *check(context) {
    const { target } = context;
    yield* otherApi(context);
    if (!target?.profile.refusedShapes.length) return;
    const { title, refusedShapes } = target.profile;
    const reported = new Set<string>();
    for (const adjustment of adjustmentsIn(context)) {
      if (adjustment.kind !== 'shape' || !refusedShapes.includes(adjustment.shape)) continue;
      const { path, shape, repair } = adjustment;
      if (reported.has(WORDING[shape])) continue;
      reported.add(WORDING[shape]);
      yield { path, message: `${title} refuses ${WORDING[shape]}. Chatfile ${repair}; do the same in your own code.` };
    }
  },
};

/** The endpoint has turned to the Responses API, since Chat Completions refuses this chat. */
function* otherApi({ chat, target, isRecord }: LintContext): Iterable<Finding> {
  const { name, title, protocol } = openaiResponses;
  if (isRecord || target?.profile.protocol !== protocol || target.profile.name === name) return;
  yield {
    path: chat.root.has('model') ? ['model'] : [],
    // Without an endpoint this may be a request that somebody's code sends as it stands.
    severity: chat.endpoint === undefined ? undefined : 'info',
    message: `Chat Completions refuses this model with these tools or settings. Chatfile sends to ${title}; do the same in your own code.`,
    fixes: target.name === target.profile.name ? [setKey(['endpoint'], name)] : [],
  };
}
