import { existsSync } from 'node:fs';
import type { Skipped } from '../documents/folder';
import { createSearch } from '../documents/search';
import { asNumber, asString, toJson, type JsonObject } from '../json/value';
import { resolveNamedPath, resolvePath } from '../trust/paths';
import { ENCODING_ADVICE, encodingOf } from './encoding';
import { CannotStart, type Prepare } from './kind';

const DEFAULT_TOP = 5;

export const prepareSearch: Prepare = (definition, context) => {
  const { key, spec } = definition;
  const written = asString(spec.get('search'));
  const top = spec.has('top') ? asNumber(spec.get('top')) : DEFAULT_TOP;
  if (!written) throw new Error(`The "search" for "${key}" must be the path of a folder.`);
  if (!top || top < 1 || !Number.isInteger(top))
    throw new Error(`The "top" for "${key}" must be a whole number above 0.`);
  const encoding = encodingOf(definition);
  const { path: root, permission } = resolveNamedPath(written, context.scope);
  const folder = resolvePath('.', context.scope.folder);
  const search = context.search ?? context.keep('search', createSearch);
  return {
    permission,
    async run(args, { signal }) {
      if (!existsSync(root)) throw new CannotStart(`Cannot search ${written}: there is no such folder.`);
      const query = queryOf(args);
      if (!query?.trim()) return toJson({ error: 'The search needs a "query" argument with the words to look for.' });
      const { documents, skipped, unreadable } = await search({ root, folder, query, top, encoding }, signal);
      for (const one of skipped) context.log(key, `Skipped ${describe(one)}.`);
      if (unreadable)
        throw new CannotStart(`Cannot search ${written}, as no file can be read. ${describe(unreadable)}.`);
      return toJson(documents);
    },
  };
};

function describe({ file, problem, needsEncoding }: Skipped): string {
  return `${file}: ${problem}${needsEncoding ? `; ${ENCODING_ADVICE}` : ''}`;
}

/** A tool as production code declares it may call its one text argument something else. */
function queryOf(args: JsonObject): string | undefined {
  const texts = [...args.values()].filter((value) => typeof value === 'string');
  return asString(args.get('query')) ?? (texts.length === 1 ? texts[0] : undefined);
}
