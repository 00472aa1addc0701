import { readFileSync } from 'node:fs';

/** Every command's title, under what it needs in order to work. */
export const PALETTE = {
  anywhere: [
    'Forget API Key',
    'Forget Approvals',
    'Import File as Chat',
    'Import from Clipboard',
    'Import…',
    'New Chat File',
    'New Scratch Chat',
    'Open Chat',
    'Open Example',
    'Select Endpoint and Model',
    'Set API Key',
    'Set Hugging Face Token',
    'Show Log',
    'Show Recent Chats',
    'Use the Embedded Model',
  ],
  trust: ['Find Local Servers', 'Record Tests', 'Run Tests Live', 'Move a Repeated Prompt and Tools to a Shared Base…'],
  trustAndNoCapture: ['Start Capture'],
  chat: [
    'Add Citations to the Last Answer',
    'Check Against Every Provider',
    'Copy As…',
    'Copy Prompt',
    'Fix All Safe Problems',
    'Open Preview',
    'Remove Documents',
    'Save as Test',
    'Select Template',
    'Show Prompt',
  ],
  cursorInChat: ['Extract to a Shared File'],
  trustAndChat: [
    'Add Documents from Files',
    'Ask the Judge About the Last Answer',
    'Check Retrieval for the Last Answer',
    'Compare Grounding Modes',
    'Compare Models',
    'Compare Variants',
    'Import Tools from MCP Server',
    'Load Template and Tokenizer',
    'Update Tools from Handlers',
    'Verify Prompt with Server',
  ],
  trustAndIdleChat: ['Replay Recording', 'Retry Last Answer', 'Run', 'Step'],
  run: ['Stop'],
  selection: ['Import Selection as Chat'],
  trustAndSelection: ['Add Selection to Chat File as a Document'],
  scratchChat: ['Save Scratch Chat as File'],
  capture: ['Open a Terminal for the Captured App', 'Stop Capture'],
  changes: ['Review Test Changes'],
  changeInFront: ['Accept Change', 'Reject Change'],
  argumentFromMenu: ['Add to Chat File as Documents', 'Open Transcript'],
};

export function titlesOf(commands) {
  const english = JSON.parse(readFileSync('package.nls.json', 'utf8'));
  return commands.map(({ title }) => english[title.slice(1, -1)]);
}
