// How well the search ranks passages of COVID-QA (Möller et al., 2020), whose answers people marked.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createSearch } from '../src/documents/search';
import { report } from './measure';

const TOP = 10;
const data = path.join(process.env.CHATFILE_SHARED ?? '../shared', 'claims/search');
const recordsIn = (bytes: Buffer) =>
  String(bytes)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const passages = recordsIn(gunzipSync(readFileSync(path.join(data, 'corpus.jsonl.gz'))));
const questions = recordsIn(readFileSync(path.join(data, 'queries.jsonl')));

const root = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
passages.forEach(({ title, text }, i) => writeFileSync(path.join(root, `${i}.md`), `# ${title}\n\n${text}\n`));

const gainOf = (hits: boolean[]): number => hits.reduce((sum, hit, rank) => sum + Number(hit) / Math.log2(rank + 2), 0);
const search = createSearch();
let total = 0;
for (const { text: query, relevant } of questions) {
  const { documents } = await search({ root, folder: root, query, top: TOP }, new AbortController().signal);
  const found = [...new Set(documents.map(({ origin }) => passages[parseInt(origin)].id))];
  total += gainOf(found.map((id) => relevant.includes(id))) / gainOf(relevant.slice(0, TOP).map(() => true));
}
const what = `nDCG@${TOP} of ${questions.length} questions on ${passages.length} passages`;
report(what, (100 * total) / questions.length, '%', { atLeast: 68 });
rmSync(root, { recursive: true });
