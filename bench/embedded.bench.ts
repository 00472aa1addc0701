// The embedded endpoint beside the bare library, on the same model, prompts and threads.
import { importLibrary } from '../src/embedded/engine/library';
import { engineFolder } from '../src/embedded/install/engine-files';
import { assistant, chatOf, user } from '../test/support/chat';
import { askEmbedded, useEngine } from '../test/support/embedded-engine';
import { embeddedModel } from '../test/support/live-model';
import { median, report, time } from './measure';

const ROUNDS = 3;
const REPLY_TOKENS = 24;

const [weights, { CHATFILE_THREADS }] = await Promise.all([embeddedModel(), useEngine()]);
const library = await importLibrary(engineFolder());
const llama = await library.getLlama({ build: 'never', progressLogs: false, logLevel: 'error', logger: () => {} });
const model = await llama.loadModel({ modelPath: weights });
const sequence = (await model.createContext({ contextSize: 4096, threads: Number(CHATFILE_THREADS) })).getSequence();

/** Documents make the endpoint use its citation grammar, which the bare library does without. */
function chatFor(round: number, tokens: number, more: object[] = []) {
  const text = `Report ${round}. The pump failed at noon. A seal had cracked. Flow fell by half. It was mended on Friday.`;
  return chatOf({
    documents: [text],
    max_tokens: tokens,
    messages: [user('Tell me every fact in the report.'), ...more],
  });
}

let [prompt, answer, written] = ['', '', 0];

async function ours(chat: ReturnType<typeof chatFor>): Promise<void> {
  for await (const event of askEmbedded(chat, weights)) {
    if (event.type === 'failure') throw new Error(event.failure.message);
    if (event.type === 'request') prompt = JSON.parse(event.body).prompt;
    if (event.type === 'reply') [answer, written] = [event.reply.content, event.reply.usage!.outputTokens];
  }
}

/** Takes the prompt that the endpoint last sent, and writes as many tokens as it did. */
async function bare(): Promise<void> {
  const tokens = model.tokenize(prompt, true);
  await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  let count = 0;
  for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), { temperature: 0 })) {
    model.detokenize([token], true, []);
    if (++count === written) return;
  }
  throw new Error('The bare library wrote a shorter reply.');
}

async function sideBySide(chat: ReturnType<typeof chatFor>): Promise<{ ms: number; share: number }> {
  const ms = await time(() => ours(chat), 1);
  return { ms, share: (100 * (await time(bare, 1))) / ms };
}

const cold = await sideBySide(chatFor(0, 1));
const rounds = [];
for (let round = 1; round <= ROUNDS; round++) {
  // The first request reads a new prompt and writes one token. The second finds it read, and only writes.
  const reading = await sideBySide(chatFor(round, 1));
  const writing = await sideBySide(chatFor(round, REPLY_TOKENS));
  rounds.push({ reading: reading.share, writing: writing.share, speed: (1000 * written) / writing.ms });
}
const nextTurn = await time(() => ours(chatFor(ROUNDS, 1, [assistant(answer), user('When was it mended?')])), 1);

report(
  `Writing a reply, with CHATFILE_THREADS=${CHATFILE_THREADS}`,
  median(rounds.map(({ speed }) => speed)),
  'tokens/s',
);
report("Writing speed, against the bare library's", median(rounds.map(({ writing }) => writing)), '%', { atLeast: 90 });
report("Reading speed, against the bare library's", median(rounds.map(({ reading }) => reading)), '%', { atLeast: 90 });
report('First token, from a cold start', cold.ms / 1000, 's');
report('First token of the next turn', nextTurn / 1000, 's');
process.exit();
