import type { PendingCall } from './types';

const REASONS: Record<PendingCall['reason'], string> = {
  'no-handler': 'it has no handler',
  interrupted: 'it was started before and interrupted, so it may have had its effect already',
  'not-approved': 'its handler has not been approved',
  'tools-off': '"tool_choice" is "none"',
  review: 'it has not been approved',
};

export function describePending({ call, reason }: PendingCall): string {
  return `The call to ${call.name} is pending: ${REASONS[reason]}.`;
}
