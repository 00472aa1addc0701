import { Command } from 'commander';
import { citationsOf, type Citation } from '../../citations/resolve';
import { sourceTitle } from '../../citations/source-text';
import { checkCitation, citedSources, supportOf } from '../../citations/support';
import { toPointer } from '../../json/path';
import { loadChat } from '../input';
import { approverFor, trustOption } from '../trust';

export const command = new Command('citations')
  .description("List a chat's citations, and whether each one's words and figures are in its sources.")
  .argument('<file>', 'a chat file')
  .option('--json', 'print [{message, text, sources, support}]')
  .addOption(trustOption())
  .action(async (file: string, { json, trust }: { json?: boolean; trust?: boolean }) => {
    const citations = citationsOf((await loadChat(file, approverFor({ trust }))).chat);
    if (json) console.log(JSON.stringify(citations.map(asRecord), null, 2));
    else if (citations.length === 0) console.error(`${file} has no citations.`);
    else console.log(citations.map(describe).join('\n'));
  });

function asRecord(citation: Citation): object {
  const sources = citedSources(citation).map(({ path }) => toPointer(path));
  return { message: citation.message.index, text: citation.text, sources, support: supportOf(citation) };
}

function describe(citation: Citation): string {
  const { support, missing } = checkCitation(citation);
  const sources = citedSources(citation).map((source) => {
    const title = sourceTitle(source);
    return toPointer(source.path) + (title ? ` ${JSON.stringify(title)}` : '');
  });
  const notFound = missing.map(({ text }) => `not found: ${JSON.stringify(text)}`);
  const heading = `${support.padEnd(9)}  message ${citation.message.index}  ${JSON.stringify(citation.text)}`;
  return [heading, ...sources, ...notFound].join('\n           ');
}
