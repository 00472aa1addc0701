/** Where a chunk was cut from. The file is relative to the chat's folder, with forward slashes. Counts are from 1. */
export interface Origin {
  file: string;
  line?: number;
  endLine?: number;
  page?: number;
}

/** `guide.md#L12-L30` or `report.pdf#page=3`: the forms that code hosts and PDF viewers follow. */
export function printOrigin({ file, line, endLine = line, page }: Origin): string {
  if (page !== undefined) return `${file}#page=${page}`;
  return `${file}#L${line ?? 1}${endLine === line ? '' : `-L${endLine}`}`;
}

/** Any other `origin`, such as a country or an address on the web, is the user's own data. */
export function parseOrigin(text: string | undefined): Origin | undefined {
  const [, file, page, line, endLine] = /^(.+)#(?:page=([1-9]\d*)|L([1-9]\d*)(?:-L(\d+))?)$/.exec(text ?? '') ?? [];
  if (!file || /^[a-z][\w+.-]+:|^[\\/]{2}/i.test(file)) return undefined;
  return page ? { file, page: Number(page) } : { file, line: Number(line), endLine: Number(endLine ?? line) };
}
