import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { ok } from '../../common/result';
import { parseValue } from '../../json/parse';
import type { JsonObject } from '../../json/value';
import { printWithinLimit } from '../output';
import { Tables } from './look-up';
import type { TableApi } from './thread';

const tables = new Tables();

createBirpc<object, TableApi>(
  {
    async lookUp(query, args) {
      const rows = await tables.lookUp(query, parseValue(args) as JsonObject);
      return rows.ok ? ok(printWithinLimit(rows.value)) : rows;
    },
  },
  { post: (message) => parentPort!.postMessage(message), on: (receive) => parentPort!.on('message', receive) },
);
