// Each parser, with texts to feed it and what must hold for any of them. `check` throws if it does not.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { withEdits } from '../../src/chat/joined';
import { readChatFile } from '../../src/chat/read';
import { whyNotAChat, whyUnusable } from '../../src/chat/usable';
import { passagesIn } from '../../src/citations/pasted';
import { claimsOf, evidenceFor } from '../../src/citations/claims';
import { placeInChat } from '../../src/citations/place';
import { citationsOf } from '../../src/citations/resolve';
import { checkText, supportOf } from '../../src/citations/support';
import { TagReader } from '../../src/citations/tags';
import { writtenCitation } from '../../src/citations/written';
import { chunksOf } from '../../src/documents/chunk';
import { withPlainLineEnds } from '../../src/documents/file-text';
import { outlineHtml } from '../../src/documents/html/outline';
import { outlineMarkdown } from '../../src/documents/prose';
import { outlineJson } from '../../src/documents/records';
import { parseTable } from '../../src/documents/table';
import { prepareRequest } from '../../src/endpoints/endpoint';
import { parseDocument, parseValue } from '../../src/json/parse';
import { valueAt } from '../../src/json/path';
import { printJson, printPretty } from '../../src/json/print';
import { RecordSplitter, splitRecords } from '../../src/json/records';
import { lint } from '../../src/lint/lint';
import { ChatLoader, standalone } from '../../src/load/loader';
import { resolveTarget } from '../../src/profiles/target';
import { OutputReader } from '../../src/prompt/output/reader';
import { runChat } from '../../src/run/loop';
import { startOf, testsOf } from '../../src/testing/cases';
import { replayOf } from '../../src/testing/replay-file';
import { Mask } from '../../src/trust/mask';
import { BlockCutter } from '../../src/webview/markdown/blocks';
import { FAILURES, PRINTS, VARIABLES } from '../jinja/language-cases';
import { scoping, tagSoup } from '../jinja/random-templates';
import { call, calling, chatOf, user } from '../support/chat';
import { renderChecked } from '../support/jinja';
import { EDIT_TARGETS } from './edits';
import { mutationsOf, reshapingsOf } from './mutations';
import { OFFICE_TARGETS } from './office-files';
import { checkImport, PROVIDER_TARGETS } from './providers';
import * as samples from './samples';
import { damagedTraces } from './traces';

const { signal } = new AbortController();
const TEMPLATES = [...Object.values(PRINTS).flat(), ...FAILURES].map(([template]) => template);
const JINJA_WORDS = '{{ }} {% %} | ~ * ** % . if in is not for text people big none |tojson |list |join [0]'.split(' ');
const CODE_WORDS = '` """ ${ $\' \\u \\x # /* * + = ... f" << -d'.split(' ');

const MARKED = 'Sources:\n[1] It rains [1]. <doc id="a-2">Per [a-2], so.</doc>\n\n| a | 5 [1, 2] | (see [^1])\n[^1]: b';

const SHARING = {
  extends: 'base.json',
  messages: [{ role: 'system', content: { $file: 'system.md' } }],
  tools: [{ $file: 'base.json#/tools/1' }, { name: 'a', parameters: { type: 'dict' } }],
  documents: [{ $file: 'base.json#/handlers' }],
  handlers: { a: { command: ['a'] } },
  expect: { not_contains: 'a', function: 'checks.py#a' },
  variants: [{ system: { $file: 'system.md' }, tools: { $file: 'base.json#/tools' } }],
};

export const TARGETS = {
  JSON: { texts: mutationsOf(samples.JSON_TEXTS, ['//', '/*', '*/', '\\u']), check: checkJson },
  records: { texts: mutationsOf(samples.RECORDS, ['//']), check: checkRecords },
  chats: { texts: reshapingsOf([samples.CHAT]), check: checkChat },
  'shared files': { texts: reshapingsOf([SHARING]), check: checkSharing },
  tags: { texts: mutationsOf(samples.TAGGED, ['<co>', '</co', '</co: 0:[0]>', '`', '```']), check: checkTags },
  marks: {
    texts: mutationsOf([MARKED], ['[1]', '[a-2]', '【', '<source>', '</source>', 'Sources:', '<co>']),
    check: checkMarks,
  },
  figures: { texts: mutationsOf(samples.FIGURES, [' to ', '万', '年', '%', 'e9', 'may']), check: checkFigures },
  Jinja: { texts: fc.oneof(mutationsOf(TEMPLATES, JINJA_WORDS), tagSoup, scoping), check: checkTemplate },
  'raw output': {
    texts: mutationsOf(samples.RAW_OUTPUTS, ['<tool_call>', '[TOOL_CALLS]', '[ARGS]']),
    check: checkOutput,
  },
  ...PROVIDER_TARGETS,
  ...EDIT_TARGETS,
  ...OFFICE_TARGETS,
  secrets: {
    texts: mutationsOf(
      ['at postgres://app:s3cret@db/x?api_key=0123456789abcdef0 password=plum, Bearer 0123456789abcdef0'],
      ['://', '@', 'sk-', 'made-up-secret-1', '12345', '\\n', '%2F'],
    ),
    check: checkMask,
  },
  tables: { texts: mutationsOf(samples.TABLES, [';', '|', '\r']), check: checkTable },
  documents: {
    texts: mutationsOf(samples.DOCUMENTS, [
      '# ',
      '```',
      '<h2>',
      '</',
      '<table><tr><td>a<td rowspan=2>',
      '<tr><td>',
      '<del>',
      ' word'.repeat(9),
    ]),
    check: checkDocument,
  },
  'Markdown blocks': {
    texts: mutationsOf(samples.DOCUMENTS, ['\n\n', '```', '1. ', '|-|\n', ' word'.repeat(700)]),
    check: checkBlocks,
  },
  recordings: {
    texts: fc.oneof(
      mutationsOf(samples.RECORDINGS.map((one) => JSON.stringify(one))),
      reshapingsOf(samples.RECORDINGS),
    ),
    check: checkRecording,
  },
  literals: { texts: mutationsOf(samples.CODE, CODE_WORDS), check: checkImport },
  traces: { texts: damagedTraces, check: checkImport },
  curl: { texts: mutationsOf(samples.CURL, CODE_WORDS), check: checkImport },
  'imported responses': { texts: mutationsOf(samples.REPLIES.flatMap(({ bodies }) => bodies)), check: checkImport },
};

const inPieces = (text) => text.match(/[^]{1,3}/g) ?? [];

function assertInOrder(ranges, text) {
  ranges.forEach(({ start, end }, i) =>
    assert((ranges[i - 1]?.end ?? 0) <= start && start < end && end <= text.length),
  );
}

function checkJson(text) {
  const { value, problems } = parseDocument(text);
  for (const { start, end } of problems) assert(start >= 0 && start <= end && start <= text.length);
  if (problems.length === 0) assert.deepEqual(parseValue(printPretty(value)), value);
  const strict = parseValue(text);
  if (strict !== undefined) assert.deepEqual(JSON.parse(printJson(strict)), JSON.parse(text.replace(/^\uFEFF/, '')));
}

function checkRecords(text) {
  const splitter = new RecordSplitter();
  const records = [...inPieces(text).flatMap((piece) => splitter.push(piece)), ...splitter.end('')];
  assert.deepEqual(records, splitRecords(text));
  if (records.length > 0) assert.equal(records.map((one) => one.before + one.text + one.after).join(''), text);
}

/** Anything can be checked, and what counts as a chat gives a request that is JSON, or a failure. */
async function checkChat(text) {
  const file = readChatFile(text);
  for (const { start, end } of await lint(standalone(file))) assert(start <= end && end <= text.length);
  await checkImport(text);
  if (whyNotAChat(file)) return;
  citationsOf(file.chat).forEach(supportOf);
  for (const claim of file.chat.messages.flatMap((message) => claimsOf(file.chat, message)))
    for (const evidence of evidenceFor(claim))
      assert(valueAt(file.json.value, placeInChat(file.chat, evidence).path) !== undefined);
  testsOf(file.chat).forEach(startOf);
  for (const endpoint of ['openai', 'mistral', 'cohere', 'anthropic', 'gemini']) {
    const request = await prepareRequest(file.chat, resolveTarget(file.chat, { endpoint, model: 'small' }).value);
    assert(!request.ok || parseValue(request.value.body));
  }
}

/** The text is the chat, and then its base. Each diagnostic and each edit of a fix lies inside its own file. */
async function checkSharing(text) {
  const access = { scope: { folder: '/chats', roots: ['/'] }, approve: async () => true };
  const read = async (file) => (file.endsWith('.md') ? 'Be brief.' : text.replace('"extends"', '"model"'));
  for (const own of [text, '{"extends": "../app/a.json", "messages": [], "tools": [], "expect": {}}']) {
    const loaded = await new ChatLoader().load('/chats/a.chat.json', own, { ...access, read });
    whyUnusable(loaded);
    for (const { file, start, end, fixes } of await lint(loaded)) {
      assert(start <= end && end <= file.json.text.length);
      for (const fix of fixes) assert(withEdits(loaded, fix.edits()).sources.every(({ json }) => !json.problems[0]));
    }
  }
}

function checkTags(text) {
  const read = (pieces) => {
    const reader = new TagReader();
    assert.equal(pieces.map((piece) => reader.push(piece)).join('') + reader.end(), reader.text);
    for (const { start, end } of reader.spans) assert(start <= end && end <= reader.text.length);
    assertInOrder(reader.code, reader.text);
    return [reader.text, reader.spans, reader.problems, reader.code];
  };
  assert.deepEqual(read(inPieces(text)), read([text]));
}

/** The text is both the prompt and the answer. */
function checkMarks(text) {
  assertInOrder(passagesIn(text), text);
  const chat = chatOf({ documents: ['It rains.'], messages: [user(text), { role: 'assistant', content: text }] });
  for (const citation of citationsOf(chat).filter(({ mark }) => mark)) {
    const { reference } = writtenCitation(citation);
    assert(citation.start < citation.end && citation.within.prose.length === citation.within.text.length);
    assert.match(text.slice(reference.start, reference.end), /^[[【][^]*[\]】]$/);
    supportOf(citation);
  }
}

/** A text never lacks a figure that it states itself. */
function checkFigures(text) {
  assert.deepEqual(checkText(text, [{ value: text }]).missing, []);
}

/** `renderChecked` throws on a wrong source map. */
function checkTemplate(text) {
  const result = renderChecked(text, VARIABLES);
  assert(result.ok || result.line >= 1);
}

function checkOutput(text) {
  const read = (pieces) => {
    const reader = new OutputReader('unknown', '');
    for (const piece of pieces) reader.push(piece);
    reader.end();
    return [reader.prose, reader.calls];
  };
  assert.deepEqual(read(inPieces(text)), read([text]));
}

function checkTable(text) {
  for (const name of ['a.csv', 'a.tsv', 'a.json', 'a.jsonl']) {
    const table = parseTable(text, name);
    assert(!table.ok || new Set(table.value.columns).size === table.value.columns.length);
  }
}

/** Chunks leave out only white space, and each has a place in the file. */
function checkDocument(written) {
  const text = withPlainLineEnds(written);
  const isJson = parseDocument(text).problems.length === 0;
  for (const outline of [outlineMarkdown(text), outlineHtml(text), ...(isJson ? [outlineJson(text)] : [])]) {
    const chunks = chunksOf(outline);
    assertInOrder(chunks, outline.text);
    const kept = chunks.map(({ start, end }) => outline.text.slice(start, end)).join('');
    assert.equal(kept.replace(/\s/g, ''), outline.text.replace(/\s/g, ''));
    for (const { line, endLine } of chunks.map(outline.place)) assert(line >= 1 && line <= endLine);
  }
}

function checkBlocks(text) {
  const cut = (pieces) => {
    const cutter = new BlockCutter();
    for (const piece of pieces) cutter.push(piece);
    return [...cutter.blocks, cutter.tail];
  };
  assert.deepEqual(cut(inPieces(text)), cut([text]));
  assert.equal(
    cut([text])
      .map((block) => block.text)
      .join(''),
    text,
  );
}

/** A damaged recording is refused or replays to some end. */
async function checkRecording(text) {
  const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-'));
  try {
    writeFileSync(path.join(folder, 'a.recording.json'), text);
    const chat = chatOf({ messages: [user('Hi'), calling(call('a', 'status'))], tools: samples.CHAT.tools });
    const handlers = { find: async () => ({ hasEffects: true, run: () => assert.fail('A replay ran a handler.') }) };
    const replay = await replayOf(path.join(folder, 'a.chat.json'), chat, { choice: {} }, handlers);
    if (!replay.ok) return;
    let last;
    for await (last of runChat(chat, { ...replay.value, signal }));
    assert.equal(last.type, 'end');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const MASK = new Mask(
  ['made-up-secret-1', '12345'].map((value) => ({ value, label: 'A' })),
  'error',
);

function checkMask(text) {
  const { value, labels } = MASK.text(text);
  assert.ok(!value.includes('made-up-secret-1'));
  assert.equal(labels.length > 0, value !== text);
}
