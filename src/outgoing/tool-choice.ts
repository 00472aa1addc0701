import type { Chat, HostedTool, ToolChoice } from '../chat/types';
import type { Profile } from '../profiles/types';
import type { Adjustments } from './adjustments';
import type { Outgoing } from './types';

/** The choice for the next request. A forced one binds only after a user's message, so that the loop can end. */
export function bindingChoice({ toolChoice, messages }: Chat): ToolChoice | undefined {
  const isForced = toolChoice?.kind === 'required' || toolChoice?.kind === 'named';
  const turn = messages.findLast(({ role }) => role !== 'system' && role !== 'developer');
  return isForced && turn?.role !== 'user' ? undefined : toolChoice;
}

/** If the target lacks this form of `tool_choice`, the same effect is had by offering fewer tools. */
export function offerTools(
  chat: Chat,
  profile: Profile,
  adjustments: Adjustments,
): Pick<Outgoing, 'tools' | 'toolChoice'> {
  const choice = bindingChoice(chat);
  const { toolChoices, title } = profile;
  if (!chat.toolChoice && (chat.root.get('tool_choice') ?? null) !== null) {
    adjustments.setting(
      'tool_choice',
      '"tool_choice" was left out: it must be "auto", "none", "any", "required" or a named function.',
    );
  }
  if (chat.tools.length + chat.hostedTools.length === 0 || !choice) return { tools: chat.tools, toolChoice: undefined };
  if (choice.kind === 'auto') return { tools: chat.tools, toolChoice: toolChoices.length > 0 ? choice : undefined };
  if (toolChoices.includes(choice.kind)) return { tools: chat.tools, toolChoice: choice };
  if (choice.kind === 'none') return { tools: [], toolChoice: undefined };
  const tools = choice.kind === 'named' ? chat.tools.filter(({ name }) => name === choice.name) : chat.tools;
  if (toolChoices.includes('required'))
    return { tools, toolChoice: tools.length > 0 ? { kind: 'required' } : undefined };
  adjustments.setting('tool_choice', `${title} cannot force a call with this model, so "tool_choice" was left out.`);
  return { tools, toolChoice: undefined };
}

export function offerHostedTools(chat: Chat, profile: Profile, adjustments: Adjustments): HostedTool[] {
  return chat.hostedTools.filter(({ kind, path }) => {
    const isKnown = profile.hostedTools?.test(kind) ?? false;
    if (!isKnown) adjustments.content(path, `The tool "${kind}" was left out: ${profile.title} does not run it.`);
    return isKnown;
  });
}
