import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { ok } from '../../common/result';
import { parseValue } from '../../json/parse';
import { printJson } from '../../json/print';
import type { Json, JsonObject } from '../../json/value';
import type { LookUp, Query } from './look-up';

/** Values cross as JSON text, which keeps exact numbers. */
export interface TableApi {
  lookUp(query: Query, args: string): Promise<LookUp<string>>;
}

/** Holds a large table, so that reading it stalls no editor, heeds Stop, and cannot take our own memory. */
export class TableThread {
  private running: { worker: Worker; api: BirpcReturn<TableApi, object> } | undefined;

  constructor(private readonly entry: string) {}

  async lookUp(query: Query, args: JsonObject): Promise<LookUp<Json>> {
    this.running ??= this.start();
    const rows = await this.running.api.lookUp(query, printJson(args));
    return rows.ok ? ok(parseValue(rows.value)!) : rows;
  }

  async dispose(): Promise<void> {
    await this.running?.worker.terminate();
  }

  private start(): NonNullable<typeof this.running> {
    const worker = new Worker(this.entry);
    const api = createBirpc<TableApi, object>(
      {},
      { post: (message) => worker.postMessage(message), on: (receive) => worker.on('message', receive), timeout: -1 },
    );
    worker.on('error', (error) => {
      this.running = undefined;
      api.$close(new Error(`The table could not be read: ${error.message}`));
    });
    return { worker, api };
  }
}
