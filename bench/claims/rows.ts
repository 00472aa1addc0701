// Claims that people labelled: WiCE (Kamoi et al., 2023), SummEdits (Laban et al., 2023), CiteCheck (Xu et al., 2025) and
// ExpertQA (Malaviya et al., 2023).
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readChat } from '../../src/chat/read';
import { claimOfCitation, type Claim } from '../../src/citations/claims';
import { citationsOf } from '../../src/citations/resolve';
import { toJson } from '../../src/json/value';
import { EVERYDAY } from './everyday';
import SHORT_SPANS from './short-spans.json';

export interface Row {
  id: string;
  set: string;
  claim: string;
  source: string;
  supported: boolean;
  evidence?: [number, number];
  evidence_sets?: [number, number][][];
}

export const SETS = ['wice', 'summedits', 'citecheck', 'expertqa'];

const file = path.join(process.env.CHATFILE_SHARED ?? '../shared', 'claims/dev.jsonl.gz');
export const rows: Row[] = String(gunzipSync(readFileSync(file)))
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** A claim with its label, whose source may be a record. */
export type Labelled = Pick<Row, 'set' | 'claim' | 'supported'> & { source: string | object };

function rowsOf(set: string, subjects: { source: string | object; pairs: string[][] }[]): Labelled[] {
  return subjects.flatMap(({ source, pairs }) =>
    pairs.flatMap((pair) => pair.map((claim, i) => ({ set, claim, source, supported: i === 0 }))),
  );
}

/**
 * Model-written and model-labelled, each a right claim and a wrong one. In `short-spans` only the words in «» are cited, and
 * they are always in the source. No rule was written with that set in view: write new rows before you tune on it.
 */
export const syntheticRows = [...rowsOf('everyday', EVERYDAY), ...rowsOf('short-spans', SHORT_SPANS)];

/** The row as an answer that cites its source. */
export function claimIn({ set, claim, source }: Labelled): Claim {
  const [, before = '', span = claim, after = ''] = (!SETS.includes(set) && /^(.*)«(.*)»(.*)$/.exec(claim)) || [];
  const messages = [{ role: 'assistant', content: `${before}<co>${span}</co: 0:[0]>${after}` }];
  const chat = readChat(toJson({ documents: [source], messages }));
  return claimOfCitation(chat, citationsOf(chat)[0]!);
}
