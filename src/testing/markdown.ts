// Markdown for a pull request. Every mark that Markdown or the host would act on is escaped, mentions and links too.

export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\\`*_[\]<>|&~$!#]/g, '\\$&')
    .replace(/@|:(?=\/\/)|(?<=www)\./g, '$&<!-- -->')
    .replace(/\r\n?|\n/g, '<br>');
}

/** The first row is the heading. A cell is a list of lines. */
export function markdownTable(rows: string[][][]): string {
  const [heading, ...body] = rows.map((row) => row.map((lines) => lines.map(escapeMarkdown).join('<br>')));
  return [heading!, heading!.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
