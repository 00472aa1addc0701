// The engine's own process, so that a crash in native code cannot take the editor's extensions with it.
import { problem } from '../../common/result';
import { catchingProblems } from '../../prompt/source/files';
import { readGguf } from '../../prompt/source/gguf';
import { Engine, reasonOf } from './engine';
import type { CompletionRequest, EngineEvent, FromEngine, ToEngine } from './messages';

const starting = Engine.start(process.argv[2]!);
const running = new Map<number, AbortController>();
let queue = Promise.resolve();

process.on('message', (message: ToEngine) => {
  const { id } = message;
  if (message.type === 'stop') return running.get(id)?.abort();
  const send = (event: EngineEvent): void => void process.send!({ id, event } satisfies FromEngine);
  const fail = (error: unknown): void =>
    send(problem('interrupted', `The embedded engine failed: ${reasonOf(error)}.`));
  if (message.type === 'describe') return void describe(message.weights).then(send, fail);
  const stop = new AbortController();
  running.set(id, stop);
  queue = queue
    .then(() => complete(message.weights, JSON.parse(message.body) as CompletionRequest, send, stop.signal))
    .catch(fail)
    .finally(() => running.delete(id));
});

// An orderly exit would wait for the native work in hand, and there is nothing to save.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// A terminal sends Ctrl-C to this process too. The command that started it says what to stop.
process.on('SIGINT', () => undefined);

async function describe(weights: string): Promise<EngineEvent> {
  const model = await catchingProblems(() => readGguf(weights));
  if (!model.ok) return problem('setup', model.message);
  const templates = [...model.templates].map(
    ([name, { source }]) => [name === 'default' ? 'chat_template' : `chat_template_${name}`, source] as const,
  );
  return {
    ...Object.fromEntries([...templates, ...model.specialTokens]),
    default_generation_settings: { n_ctx: model.contextLength },
  };
}

async function complete(
  weights: string,
  request: CompletionRequest,
  send: (event: EngineEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const engine = await starting;
  if (!engine.ok) return send(engine);
  if (!signal.aborted) for await (const event of engine.value.complete(weights, request, signal)) send(event);
}
