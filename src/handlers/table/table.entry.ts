import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { parseValue } from '../../json/parse';
import type { JsonObject } from '../../json/value';
import { printWithinLimit } from '../output';
import { Tables } from './look-up';
import type { TableApi } from './thread';

const tables = new Tables();

createBirpc<object, TableApi>(
  { lookUp: async (query, args) => printWithinLimit(await tables.lookUp(query, parseValue(args) as JsonObject)) },
  { post: (message) => parentPort!.postMessage(message), on: (receive) => parentPort!.on('message', receive) },
);
