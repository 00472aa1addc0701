// Rendering with the source map on, against @huggingface/jinja and Python's jinja2, and how soon a runaway stops.
import { Template } from '@huggingface/jinja';
import { compileTemplate } from '../src/jinja/template';
import { parseValue } from '../src/json/parse';
import { corpusTemplates } from '../test/conformance/corpus';
import { FROZEN_NOW, renderWithTransformers } from '../test/conformance/transformers';
import { RUNAWAYS } from '../test/jinja/runaways';
import { variablesOf } from '../test/support/jinja';
import { longChat } from './long-chat';
import { median, race, report, time } from './measure';

const TEMPLATES = {
  'Command R7B': 'llama.cpp/CohereForAI-c4ai-command-r7b-12-2024-tool_use',
  'Mistral Nemo': 'llama.cpp/mistralai-Mistral-Nemo-Instruct-2407',
  Qwen3: 'llama.cpp/Qwen-Qwen3-0.6B',
  'Llama 3.1': 'llama.cpp/meta-llama-Llama-3.1-8B-Instruct',
};

const corpus = await corpusTemplates();
const sourceOf = (name) => corpus.find((template) => template.name === name).source;

function renderer(source, chat) {
  const template = compileTemplate(source);
  const variables = variablesOf(parseValue(chat));
  return () => {
    const result = template.render(variables, FROZEN_NOW);
    if (!result.ok) throw new Error(result.message);
    return result.text;
  };
}

/** V8 joins a string's pieces only when it is read, and that is part of the work. */
const reading = (render) => () => render().charCodeAt(1);

for (const [label, name] of Object.entries(TEMPLATES)) {
  for (const count of [200, 2000]) {
    const [source, chat] = [sourceOf(name), longChat(count)];
    const ours = renderer(source, chat);
    const [peer, values] = [new Template(source), JSON.parse(chat)];
    const [python] = await renderWithTransformers([{ template: source, variables: chat }], count > 200 ? 5 : 21);
    if (python.text !== ours()) throw new Error(`${label} differs from transformers.`);
    const [ourMs, peerMs] = await race([reading(ours), reading(() => peer.render(values))], count > 200 ? 15 : 101);
    const what = `${label}, ${count} messages`;
    report(`${what}: ours`, ourMs, 'ms');
    report(`${what}: @huggingface/jinja`, peerMs, 'ms');
    report(`${what}: jinja2`, python.ms, 'ms');
    report(`${what}: speed against the faster`, Math.min(peerMs, python.ms) / ourMs, 'x', { atLeast: 2 });
  }
  const large = longChat(16_000);
  report(
    `${label}, ${(large.length / 1e6).toFixed(1)} MB`,
    await time(reading(renderer(sourceOf(name), large)), 1),
    'ms',
  );
}

/** How many times as fast as @huggingface/jinja, if both render the chat. */
async function speedOf({ source }, chat) {
  try {
    const [peer, values] = [new Template(source), JSON.parse(chat)];
    const [ourMs, peerMs] = await race([reading(renderer(source, chat)), reading(() => peer.render(values))], 101);
    return [peerMs / ourMs];
  } catch {
    return [];
  }
}

const speeds = [];
for (const template of corpus.filter(({ name }) => name.startsWith('llama.cpp/'))) {
  speeds.push(...(await speedOf(template, longChat(200))));
}
const sweep = `${speeds.length} real templates, 200 messages: speed against @huggingface/jinja`;
report(`${sweep}, median`, median(speeds), 'x');
report(`${sweep}, least`, Math.min(...speeds), 'x');

const compileTimes = await race(
  corpus.map(
    ({ source }) =>
      () =>
        compileTemplate(source),
  ),
  3,
);
report('Compiling the slowest real template', Math.max(...compileTimes), 'ms');

const text = variablesOf(new Map([['text', 'abc']]));
const stopTimes = await race(
  Object.values(RUNAWAYS).map((source) => () => compileTemplate(source).render?.(text)),
  1,
);
report('Stopping the slowest runaway template', Math.max(...stopTimes), 'ms', { atMost: 1000 });
