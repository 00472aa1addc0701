// The embedded endpoint beside the bare library, on the same model, prompts and threads.
import { importLibrary } from '../src/embedded/engine/library';
import { engineFolder } from '../src/embedded/install/engine-files';
import { assistant, chatOf, user } from '../test/support/chat';
import { askEmbedded, useEngine } from '../test/support/embedded-engine';
import { embeddedModel } from '../test/support/live-model';
import { median, report } from './measure';

const ROUNDS = 3;
const REPLY_TOKENS = 32;

interface Timing {
  firstTokenMs: number;
  tokensPerSecond: number;
}

const [weights, { CHATFILE_THREADS }] = await Promise.all([embeddedModel(), useEngine()]);
const library = await importLibrary(engineFolder());
const llama = await library.getLlama({ build: 'never', progressLogs: false, logLevel: 'error', logger: () => {} });
const model = await llama.loadModel({ modelPath: weights });
const sequence = (await model.createContext({ contextSize: 4096, threads: Number(CHATFILE_THREADS) })).getSequence();

/** Documents make the endpoint use its citation grammar, which the bare library does without. */
function chatFor(round: number, more: object[] = []) {
  const documents = [
    `Report ${round}. The pump failed at noon. A seal had cracked. Flow fell by half. It was mended on Friday.`,
  ];
  return chatOf({
    documents,
    max_tokens: REPLY_TOKENS,
    messages: [user('Tell me every fact in the report.'), ...more],
  });
}

function timing(start: number, times: number[], tokens: number): Timing {
  return { firstTokenMs: times[0]! - start, tokensPerSecond: (1000 * (tokens - 1)) / (times.at(-1)! - times[0]!) };
}

async function ours(
  chat: ReturnType<typeof chatFor>,
): Promise<Timing & { prompt: string; tokens: number; content: string }> {
  const [start, times] = [performance.now(), [] as number[]];
  let prompt = '';
  for await (const event of askEmbedded(chat, weights)) {
    if (event.type === 'request') prompt = JSON.parse(event.body).prompt;
    if (event.type === 'text') times.push(performance.now());
    if (event.type === 'failure') throw new Error(event.failure.message);
    if (event.type !== 'reply') continue;
    const { content, usage } = event.reply;
    return { ...timing(start, times, usage!.outputTokens), prompt, tokens: usage!.outputTokens, content };
  }
  throw new Error('The endpoint gave no reply.');
}

async function bare(prompt: string, most: number): Promise<Timing> {
  const [start, times] = [performance.now(), [] as number[]];
  const tokens = model.tokenize(prompt, true);
  await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), { temperature: 0 })) {
    model.detokenize([token], true, []);
    if (times.push(performance.now()) === most) break;
  }
  return timing(start, times, times.length);
}

const rounds = [];
for (let round = 0; round <= ROUNDS; round++) {
  const endpoint = await ours(chatFor(round));
  rounds.push({ endpoint, library: await bare(endpoint.prompt, endpoint.tokens) });
}
// The first round starts the process and loads the model.
const [cold, ...warm] = rounds;
const ratio = (key: keyof Timing): number => 100 * median(warm.map((each) => each.endpoint[key] / each.library[key]));
const next = await ours(chatFor(ROUNDS, [assistant(warm.at(-1)!.endpoint.content), user('When was it mended?')]));

report(
  `Reply, with CHATFILE_THREADS=${CHATFILE_THREADS}`,
  median(warm.map(({ endpoint }) => endpoint.tokensPerSecond)),
  'tokens/s',
);
report("Reply speed, against the bare library's", ratio('tokensPerSecond'), '%', { atLeast: 90 });
report("Wait for the first token, against the bare library's", ratio('firstTokenMs'), '%', { atMost: 110 });
report('First token, from a cold start', cold!.endpoint.firstTokenMs / 1000, 's');
report('First token of the next turn', next.firstTokenMs / 1000, 's');
process.exit();
