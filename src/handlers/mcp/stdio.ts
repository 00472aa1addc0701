import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { MAX_MESSAGE_LENGTH, tooMuchOutput } from '../limits';
import { Child, type Launch } from '../process/child';
import { onLines } from '../process/lines';
import { fromWire, toWire } from './exact';
import type { Link } from './session';

/** The SDK's own stdio transport ends only the first process, which for `npx` is not the server, and has no size limit. */
export function stdioLink(launch: Launch): Link {
  const child = new Child(launch);
  const link: Link = {
    kill: () => child.kill(),
    beginCall: () => child.beginCall(),
    transport: {
      start() {
        onLines(child.process.stdout, MAX_MESSAGE_LENGTH, receive);
        void child.ended.then((ending) => {
          link.failure ??= new Error(child.describe('The MCP server', ending));
          link.transport.onclose?.();
        });
        return Promise.resolve();
      },
      send(message) {
        child.process.stdin.write(`${toWire(JSON.stringify(message))}\n`);
        return Promise.resolve();
      },
      close: () => child.close(),
    },
  };
  function receive(line: string | undefined): void {
    if (line === undefined) {
      link.failure = tooMuchOutput();
      return child.kill();
    }
    if (line.trim() === '') return;
    try {
      if (!line.includes('"jsonrpc"')) return child.log(line);
      link.transport.onmessage?.(JSON.parse(fromWire(line)) as JSONRPCMessage);
    } catch {
      child.log(line);
    }
  }
  return link;
}
