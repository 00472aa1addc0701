import { toPointer, valueAt } from '../../json/path';
import { asObject, asString, type Json, type JsonObject } from '../../json/value';
import { isSchema } from '../../schemas/keywords';
import { resolveRef } from '../../schemas/walk';
import { withProperty } from '../examples';
import { changeTo } from '../fixes';
import { rootOf, schemaNodes } from '../schemas';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

const MAX_HOPS = 100;

export const danglingRef: Rule = {
  id: 'dangling-ref',
  severity: 'error',
  summary: 'A `$ref` points at nothing, or only at itself.',
  explanation:
    'A reference must lead to a schema within the same tool, such as `#/$defs/address`. No provider fetches one ' +
    'from another file or address.',
  example: withProperty({ $ref: '#/$defs/city' }),
  reads: 'schemas',
  *check({ chat }) {
    for (const node of schemaNodes(chat)) {
      const ref = asString(node.schema.get('$ref'));
      if (ref === undefined) continue;
      const path = [...node.path, '$ref'];
      const root = rootOf(node);
      const target = resolveRef(root, ref);
      if (isSchema(target)) {
        if (leadsBackTo(node.schema, root))
          yield { path, message: `${quote(ref)} leads only back to itself. Point it at a schema that says something.` };
      } else if (/^[a-z]+:\/\/|\.json\b/.test(ref)) {
        yield {
          path,
          message: `${quote(ref)} is outside this schema, and no provider fetches it. Copy it into "$defs".`,
        };
      } else {
        const nameIn = (pointer: string): string => pointer.slice(pointer.lastIndexOf('/') + 1);
        const known = new Map(
          ['definitions', '$defs'].flatMap((key) =>
            [...(asObject(root.get(key))?.keys() ?? [])].map((one) => [one, `#${toPointer([key, one])}`]),
          ),
        );
        const guess = known.get(didYouMean(nameIn(ref), known.keys()) ?? '');
        yield {
          path,
          message: `${quote(ref)} points at no schema. ${guessOr(guess, 'Define it under "$defs".')}`,
          fixes: guess ? [changeTo(path, guess)] : [],
        };
      }
    }
  },
};

function leadsBackTo(start: JsonObject, root: JsonObject): boolean {
  let schema: Json | undefined = start;
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const ref = asString(valueAt(schema, ['$ref']));
    if (ref === undefined) return false;
    schema = resolveRef(root, ref);
    if (schema === start) return true;
  }
  return false;
}
