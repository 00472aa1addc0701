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

export const everydayRows: Labelled[] = EVERYDAY.flatMap(({ source, pairs }) =>
  pairs.flatMap((pair) => pair.map((claim, i) => ({ set: 'everyday', claim, source, supported: i === 0 }))),
);

/** The row as an answer that cites its source. */
export function claimIn({ set, claim, source }: Labelled): Claim {
  const [, before = '', span = claim, after = ''] = (set === 'everyday' && /^(.*)«(.*)»(.*)$/.exec(claim)) || [];
  const messages = [{ role: 'assistant', content: `${before}<co>${span}</co: 0:[0]>${after}` }];
  const chat = readChat(toJson({ documents: [source], messages }));
  return claimOfCitation(chat, citationsOf(chat)[0]!);
}
