import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asArray, asString, type Json } from '../../json/value';
import type { Prepare } from '../kind';
import { wrap } from './exact';
import { readServer } from './server';

export const prepareMcp: Prepare = ({ key, tool, spec }, context) => {
  const server = readServer(key, spec, context);
  return {
    permission: server.permission,
    async run(args, { signal }) {
      const reply = await server.request(
        { method: 'tools/call', params: { name: tool, arguments: wrap(args) } },
        signal,
      );
      const structured = valueAt(reply, ['structuredContent']);
      const text = (asArray(valueAt(reply, ['content'])) ?? []).map(textOf).join('\n');
      if (valueAt(reply, ['isError']) !== true) return structured ?? text;
      // This is how a server's SDK reports an exception in a tool.
      throw new Error(text || printAsText(structured ?? 'The tool failed.'));
    },
  };
};

/** What is not text is named, so that the model knows it was there. */
function textOf(part: Json): string {
  const at = (...path: string[]): string | undefined => asString(valueAt(part, path));
  const about = at('uri') ?? at('resource', 'uri') ?? at('mimeType');
  return at('text') ?? at('resource', 'text') ?? `[${at('type')}: ${about}]`;
}
