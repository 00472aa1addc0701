// The engine's own process, so that a crash in native code cannot take the editor's extensions with it.
import { problem } from '../../common/result';
import { Engine, reasonOf } from './engine';
import type { CompletionEvent, CompletionRequest, FromEngine, ToEngine } from './messages';

const starting = Engine.start(process.argv[2]!);
const running = new Map<number, AbortController>();
let queue = Promise.resolve();

process.on('message', (message: ToEngine) => {
  if (message.type === 'stop') return running.get(message.id)?.abort();
  const stop = new AbortController();
  running.set(message.id, stop);
  queue = queue.then(() => answer(message, stop.signal)).finally(() => running.delete(message.id));
});

// An orderly exit would wait for the native work in hand, and there is nothing to save.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// A terminal sends Ctrl-C to this process too. The command that started it says what to stop.
process.on('SIGINT', () => undefined);

async function answer({ id, weights, body }: ToEngine & { type: 'complete' }, signal: AbortSignal): Promise<void> {
  const send = (event: CompletionEvent): void => void process.send!({ id, event } satisfies FromEngine);
  const engine = await starting;
  if (!engine.ok) return send(engine);
  if (signal.aborted) return;
  try {
    for await (const event of engine.value.complete(weights, JSON.parse(body) as CompletionRequest, signal))
      send(event);
  } catch (error) {
    send(problem('interrupted', `The embedded engine failed: ${reasonOf(error)}.`));
  }
}
