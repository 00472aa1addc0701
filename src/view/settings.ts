import { setTopLevel } from '../chat/edit';
import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { removeValue, type TextEdit } from '../json/edit';
import type { SettingsView } from './types';

const NAMED = 'tool:';

export function toolChoiceOf({ toolChoice }: Chat): SettingsView['toolChoice'] {
  return toolChoice?.kind === 'named' ? NAMED + toolChoice.name : (toolChoice?.kind ?? 'auto');
}

export function setToolChoice(file: ChatFile, value: SettingsView['toolChoice']): TextEdit[] {
  const named = { type: 'function', function: { name: value.slice(NAMED.length) } };
  return setTopLevel(file, ['tool_choice'], value.startsWith(NAMED) ? named : value);
}

export function citationsSettingOf({ enableCitations }: Chat): SettingsView['citations'] {
  return enableCitations === undefined ? 'default' : enableCitations ? 'on' : 'off';
}

export function setCitations(file: ChatFile, value: SettingsView['citations']): TextEdit[] {
  if (value !== 'default') return setTopLevel(file, ['enable_citations'], value === 'on');
  return file.chat.root.has('enable_citations') ? removeValue(file.json, ['enable_citations']) : [];
}
