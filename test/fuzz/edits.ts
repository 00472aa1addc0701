// Commands that read something and then edit a chat. Whatever they read, the chat must still be JSON afterwards.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { withEdits } from '../../src/chat/joined';
import { readChatFile } from '../../src/chat/read';
import { whyNotAChat } from '../../src/chat/usable';
import { editsToAddCitations } from '../../src/citations/add-citations';
import { isTool, readTools } from '../../src/convert/in/tools';
import { driftOf, editsForDrift, whyToolsUnreadable } from '../../src/convert/tools/drift';
import { Unconvertible } from '../../src/convert/types';
import { nameOfTool } from '../../src/handlers/mcp/add-tools';
import { applyEdits } from '../../src/json/edit';
import { parseValue } from '../../src/json/parse';
import { standalone } from '../../src/load/loader';
import { planTest } from '../../src/testing/save-as-test';
import { assistant, tool, user } from '../support/chat';
import { mutationsOf, reshapingsOf } from './mutations';
import { REQUESTS } from './requests';
import { CHAT } from './samples';

const TOOLS = [
  CHAT.tools,
  [tool('status', { id: { type: 'integer' } }), { name: 'other', inputSchema: { type: 'object' } }],
  REQUESTS.Anthropic.tools,
  REQUESTS.Responses.tools,
  { status: { description: 'By name.', inputSchema: { jsonSchema: { type: 'object' } } } },
];

const FACTS = ['Refunds take 5 days.', '退款需要五天。', 'Shipping is "free" in 😀 May.'];
const ANSWER = `${FACTS[0]}\n\n- **${FACTS[2]}**\n- ${FACTS[1]} [1]\n\n| a |\n| - |\n| ${FACTS[0]} |`;

export const EDIT_TARGETS = {
  'tool definitions': {
    texts: fc.oneof(reshapingsOf([[TOOLS[0], TOOLS[1]]]), reshapingsOf(TOOLS.map((list) => [TOOLS[1], list]))),
    check: checkTools,
  },
  'saved tests': {
    texts: reshapingsOf([{ ...CHAT, messages: [...CHAT.messages, assistant('No.')] }]),
    check: checkPlan,
  },
  'added citations': {
    texts: mutationsOf([ANSWER], [...FACTS, '<co>', '</co: 0:[0]>', '[1]', '`', '**', '\n\n']),
    check: checkAddedCitations,
  },
};

const isJson = (text) => readChatFile(text).json.problems.length === 0;

/** The text is a pair: the chat's tools, and those of the code. Writing the second into the first leaves no drift. */
function checkTools(text) {
  const file = readChatFile(JSON.stringify({ messages: [], tools: JSON.parse(text)[0] }));
  let listed;
  try {
    listed = readTools(parseValue(text)[1], new Set()) ?? [];
  } catch (error) {
    return assert(error instanceof Unconvertible, error);
  }
  if (whyToolsUnreadable(file) || !listed.every((one) => isTool(one) && nameOfTool(one))) return;
  const tools = new Map(listed.map((one) => [nameOfTool(one), { tool: one, source: 'app.py' }]));
  const [loaded, offer] = [standalone(file), { tools, gone: new Map([['other', 'app.py']]) }];
  const written = withEdits(loaded, editsForDrift(driftOf(loaded, offer)));
  assert(isJson(written.own.json.text));
  assert.deepEqual(
    driftOf(written, offer).map(({ message }) => message),
    [],
  );
}

async function checkPlan(text) {
  const file = readChatFile(text);
  if (whyNotAChat(file)) return;
  const plan = await planTest(file);
  assert(!plan.ok || isJson(applyEdits(text, plan.value.edits)));
}

/** The sources are documents, and then passages that are pasted into the question. */
function checkAddedCitations(answer) {
  const pasted = FACTS.map((fact, i) => `[${i + 1}] ${fact}`).join('\n');
  for (const chat of [{ documents: FACTS, question: 'Well?' }, { question: pasted }]) {
    const text = JSON.stringify({ documents: chat.documents, messages: [user(chat.question), assistant(answer)] });
    const file = readChatFile(text);
    assert(isJson(applyEdits(text, editsToAddCitations(file, file.chat.messages[1]))));
  }
}
