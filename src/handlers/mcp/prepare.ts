import type { Prepare } from '../kind';
import { resultOf } from './result';
import { readServer } from './server';

export const prepareMcp: Prepare = ({ key, tool, spec }, context) => {
  const server = readServer(key, spec, context);
  return {
    permission: server.permission,
    run: async (args, call) => resultOf(await server.request({ method: 'tools/call', name: tool, args }, call)),
  };
};
