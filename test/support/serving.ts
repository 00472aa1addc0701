import { onTestFinished } from 'vitest';
import { startModelServer } from './model-server';

/** A model server that lasts for one test, with the flags that lead to it. */
export async function serving(script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  return { ...server, flags: ['--base-url', server.baseUrl] };
}
