// What the preview's thread spends on a long answer, and the longest that a keystroke's question would wait behind it.
import assert from 'node:assert/strict';
import { readChatFile } from '../src/chat/read';
import { standalone } from '../src/load/loader';
import { createPresenter } from '../src/view/presenter';
import { median, report } from './measure';
import { proseMaker } from './prose';

const prose = proseMaker(1);
const passages = Array.from({ length: 100 }, () => Array.from({ length: 14 }, () => prose.English().trim()));
const documents = passages.map((sentences) => sentences.join(' '));

/** A quotation, a wrong figure and a paraphrase, in turn. */
function claim(i: number): string {
  const sentence = passages[i % 100]![(i * 9) % 14]!.slice(0, -1);
  return [sentence, sentence.replace(/\d+/, '77'), `In short ${sentence.split(' ').reverse().join(' ')}`][i % 3]!;
}

const answer = (write: (i: number) => string): object => ({
  role: 'assistant',
  content: Array.from({ length: 1000 }, (_, i) => write(i)).join(' '),
});
const pasted = { role: 'user', content: documents.map((text, i) => `[${i + 1}] ${text}`).join('\n') };
const CHATS = {
  '1,000 tags': { documents, messages: [answer((i) => `<co>${claim(i)}</co: 0:[${i % 100}]>.`)] },
  '1,000 marks on pasted passages': { messages: [pasted, answer((i) => `${claim(i)} [${(i % 100) + 1}].`)] },
  '1,000 uncited sentences': { documents, messages: [answer((i) => `${claim(i)}.`)] },
};

async function draw(chat: object): Promise<{ total: number; pause: number }> {
  const presenter = createPresenter();
  presenter.want({ documents: [], turns: [[0, 16]] });
  const loaded = standalone(readChatFile(JSON.stringify(chat)));
  const start = performance.now();
  let [last, pause] = [start, 0];
  const tick = (): void => {
    pause = Math.max(pause, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  const { rows } = await presenter.update(loaded);
  tick();
  clearInterval(timer);
  assert.ok(rows!.turns!.at(-1)![1].passages[0]!.claims.length > 900);
  return { total: last - start, pause };
}

for (const [name, chat] of Object.entries(CHATS)) {
  const rounds = [await draw(chat), await draw(chat), await draw(chat)];
  report(`The view of an answer with ${name}`, median(rounds.map(({ total }) => total)), 'ms');
  report(`Its thread's longest pause, with ${name}`, median(rounds.map(({ pause }) => pause)), 'ms', { atMost: 100 });
}
