// A server on the official SDK that speaks only revision 2026-07-28. Run as a program, it serves stdio.
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

function shop(token) {
  const server = new McpServer({ name: 'shop', version: '1' });
  const properties = { region: { type: 'string', 'x-mcp-header': 'Region' } };
  const inputSchema = fromJsonSchema({ type: 'object', properties });
  const say = (text) => ({ content: [{ type: 'text', text }] });
  server.registerTool('stock', { inputSchema }, ({ region }) => say(`Plenty in ${region}.`));
  server.registerTool('whoami', {}, () => say(`You sent ${token}.`));
  server.registerTool('refund', {}, () => say('Refunded.'));
  return server;
}

/** Answers one of Node's requests, whose body has been read. */
export async function answerAsShop({ method, url, headers }, body, response) {
  const handler = createMcpHandler(() => shop(headers.authorization?.split(' ')[1]), { legacy: 'reject' });
  const answer = await handler.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }));
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
}

if (process.argv[2] === 'stdio') serveStdio(() => shop(), { legacy: 'reject' });
