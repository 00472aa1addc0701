import { existsSync } from 'node:fs';
import { createSearch } from '../documents/search';
import { asNumber, asString, toJson, type JsonObject } from '../json/value';
import { resolveNamedPath, resolvePath } from '../trust/paths';
import type { Prepare } from './kind';

const DEFAULT_TOP = 5;

export const prepareSearch: Prepare = ({ key, spec }, context) => {
  const written = asString(spec.get('search'));
  const top = spec.has('top') ? asNumber(spec.get('top')) : DEFAULT_TOP;
  if (!written) throw new Error(`The "search" for "${key}" must be the path of a folder.`);
  if (!top || top < 1 || !Number.isInteger(top))
    throw new Error(`The "top" for "${key}" must be a whole number above 0.`);
  const { path: root, permission } = resolveNamedPath(written, context.scope);
  const folder = resolvePath('.', context.scope.folder);
  const search = context.search ?? context.keep('search', createSearch);
  return {
    permission,
    async run(args, { signal }) {
      const query = queryOf(args);
      if (!existsSync(root)) throw new Error(`Cannot search ${written}: there is no such folder.`);
      const { documents, skipped } = await search({ root, folder, query, top }, signal);
      for (const { file, problem } of skipped) context.log(key, `Skipped ${file}: ${problem}.`);
      return toJson(documents);
    },
  };
};

/** A tool as production code declares it may call its one text argument something else. */
function queryOf(args: JsonObject): string {
  const texts = [...args.values()].filter((value) => typeof value === 'string');
  const query = asString(args.get('query')) ?? (texts.length === 1 ? texts[0] : undefined);
  if (!query?.trim()) throw new Error('The search needs a "query" argument with the words to look for.');
  return query;
}
