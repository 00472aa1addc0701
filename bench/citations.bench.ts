import assert from 'node:assert/strict';
import { readChat } from '../src/chat/read';
import { citationsOf } from '../src/citations/resolve';
import { supportOf } from '../src/citations/support';
import { parseTags, TagReader } from '../src/citations/tags';
import { toJson } from '../src/json/value';
import { report, time } from './measure';
import { proseMaker } from './prose';

const prose = proseMaker(1);
const cited = (sentence: () => string) => () => `${sentence()}<co>${sentence()}</co: 0:[1,2]>`;
const ofSize = (megabytes: number, make: () => string): string => {
  const block = prose.several(500, make, '');
  // Through bytes, so that the string is flat, as one read from a file is.
  return Buffer.from(block.repeat(Math.ceil((megabytes * 1e6) / Buffer.byteLength(block)))).toString();
};

async function reportSpeed(
  what: string,
  text: string,
  parse: (text: string) => unknown,
  atLeast?: number,
): Promise<void> {
  report(what, Buffer.byteLength(text) / 1e3 / (await time(() => parse(text), 5)), 'MB/s', { atLeast });
}

function inPieces(text: string): void {
  const reader = new TagReader();
  for (let at = 0; at < text.length; at += 16) reader.push(text.slice(at, at + 16));
  reader.end();
}

for (const megabytes of [1, 20]) {
  await reportSpeed(
    `Tags in ${megabytes} MB, every other sentence cited`,
    ofSize(megabytes, cited(prose.English)),
    parseTags,
    50,
  );
}
await reportSpeed('Tags in 5 MB of Chinese', ofSize(5, cited(prose.Chinese)), parseTags, 50);
await reportSpeed('Tags in 5 MB, streamed 16 characters at a time', ofSize(5, cited(prose.English)), inPieces, 50);
const withCode = (): string =>
  `${cited(prose.English)()}Run \`a <count\` or\n\`\`\`\n<code>${prose.English()}\n\`\`\`\n`;
await reportSpeed('Tags in 5 MB with code', ofSize(5, withCode), parseTags, 50);
await reportSpeed(
  'Tags in 5 MB, a tag every 25 characters',
  ofSize(5, () => 'It is <co>25</co: 0:[1]> '),
  parseTags,
  50,
);
for (const megabytes of [1, 5]) {
  await reportSpeed(
    `Tags in ${megabytes} MB of nothing but broken tags`,
    ofSize(megabytes, () => '<co><co </co:<'),
    parseTags,
  );
}

for (const language of ['English', 'Chinese'] as const) {
  for (const count of [1, 100, 1000]) {
    const length = count === 1 ? 9000 : 14;
    const sentences = Array.from({ length: count }, () => Array.from({ length }, prose[language]));
    const documents = sentences.map((some, i) => ({ title: 'A document', text: some.join(''), origin: `${i}.md#L1` }));
    // A quotation, a wrong figure and a paraphrase, in turn.
    const spans = [
      (s: string) => s,
      (s: string) => s.replace(/\d+/, '77'),
      (s: string) => `${s} ${prose[language]().replace(/\d+/, '')}`,
    ];
    const tagged = (i: number): string =>
      `<co>${spans[i % 3]!(sentences[i % count]![(i * 9) % length]!)}</co: 0:[${i % count}]>`;
    const content = Array.from({ length: 1000 }, (_, i) => tagged(i)).join(' ');
    const value = toJson({ documents, messages: [{ role: 'assistant', content }] });
    const check = (): string[] => citationsOf(readChat(value)).map(supportOf);
    assert.deepEqual(check().slice(0, 2), ['supported', 'unmatched']);
    report(
      `Check 1,000 citations of ${count} ${language} ${count === 1 ? 'document of 9,000 sentences' : 'documents'}`,
      await time(check),
      'ms',
      { atMost: 100 },
    );
  }
}

// Short spans take the longest for their size, since the sentence around each is read too.
const orders = Array.from({ length: 1000 }, (_, i) => ({ id: `T${i}`, status: 'Paid', total: 3 * i }));
const statuses = orders.map(({ id }, i) => `Order ${id} is <co>Paid</co: 0:[${i}]>.`).join(' ');
const aboutOrders = toJson({ documents: orders, messages: [{ role: 'assistant', content: statuses }] });
const checkOrders = (): string[] => citationsOf(readChat(aboutOrders)).map(supportOf);
assert.deepEqual(new Set(checkOrders()), new Set(['supported']));
report('Check 1,000 short citations of 1,000 records', await time(checkOrders), 'ms', { atMost: 100 });
