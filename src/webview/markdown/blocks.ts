/** A stretch of Markdown that parses alone. */
export interface Block {
  /** Its offset in the whole text. */
  start: number;
  text: string;
  /** What must be parsed before `text` when it carries on a block that was too long: a fence, or a table's head. */
  lead: string;
  /** Whether it carries on the block before it. */
  continues: boolean;
  /** The number of its first item, when it carries on a numbered list. */
  listStart?: number;
}

/** Short blocks are kept together, since each parse has a fixed cost. */
const MIN_BLOCK = 400;
/** Past this, a list, table or fence is cut at a line. */
const LONG_BLOCK = 3000;
/** Past this, anything is cut anywhere. */
const MAX_BLOCK = 5000;

const FENCE = /^(\s*(?:(?:[-+*]|\d{1,9}[.)])\s+)?)(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const LIST_ITEM = /^(?:[-+*]|\d{1,9}[.)])\s/;
const NUMBERED_ITEM = /^(\d{1,9})[.)]\s/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|:\s]+$/;

/**
 * Cuts Markdown into blocks of bounded size, the same however the text arrives. A growing answer then has only its last
 * block parsed again, and no input, however it nests, makes one parse slow.
 */
export class BlockCutter {
  readonly blocks: Block[] = [];
  private open: Block = { start: 0, text: '', lead: '', continues: false };
  /** The line that has not ended yet. */
  private line = '';
  private isMidLine = false;
  private previousLine = '';
  private fence: { run: string; lead: string } | undefined;
  private tableHead = '';
  private nextNumber: number | undefined;

  /** The block that may still change. */
  get tail(): Block {
    return { ...this.open, text: this.open.text + this.line };
  }

  push(text: string): void {
    for (const piece of text.split(/(?<=\n)/)) {
      this.line += piece;
      while (this.line.length > LONG_BLOCK) this.takeLine(cutPoint(this.line));
      if (this.line.endsWith('\n')) this.takeLine(this.line.length);
    }
  }

  private takeLine(length: number): void {
    const line = this.line.slice(0, length);
    this.line = this.line.slice(length);
    this.cutBefore(line);
    this.open.text += line;
    if (!this.isMidLine) this.track(line);
    this.isMidLine = !line.endsWith('\n');
    this.previousLine = line;
  }

  private cutBefore(line: string): void {
    const size = this.open.text.length;
    const isItem = LIST_ITEM.test(line);
    const startsBlock =
      !this.fence && !this.isMidLine && this.previousLine.trim() === '' && /^\S/.test(line) && !isItem;
    const canCutHere = !this.isMidLine && (this.fence ? !this.closesFence(line) : isItem || this.tableHead !== '');
    if (size < (startsBlock ? MIN_BLOCK : canCutHere ? LONG_BLOCK : MAX_BLOCK)) return;
    this.blocks.push(this.open);
    const lead = this.fence?.lead ?? this.tableHead;
    const listStart = isItem && !this.fence ? this.nextNumber : undefined;
    this.open = { start: this.open.start + size, text: '', lead, continues: !startsBlock, listStart };
  }

  private track(line: string): void {
    if (this.fence) {
      if (this.closesFence(line)) this.fence = undefined;
      return;
    }
    const number = NUMBERED_ITEM.exec(line)?.[1];
    if (number) this.nextNumber = (this.nextNumber ?? Number(number)) + 1;
    else if (/^\S/.test(line)) this.nextNumber = undefined;
    const [, , run, info = ''] = FENCE.exec(line) ?? [];
    if (run) this.fence = { run, lead: `${run}${info.slice(0, 40)}\n` };
    if (run || line.trim() === '') this.tableHead = '';
    else if (!this.tableHead && this.previousLine.includes('|') && TABLE_RULE.test(line)) {
      this.tableHead = this.previousLine + line;
    }
  }

  private closesFence(line: string): boolean {
    const mark = line.trim();
    return mark.startsWith(this.fence!.run) && /^(?:`+|~+)$/.test(mark);
  }
}

export function continuesFence({ lead }: Block): boolean {
  return /^(?:```|~~~)/.test(lead);
}

/** After the last sentence or word that fits, and never inside a surrogate pair. */
function cutPoint(line: string): number {
  const head = line.slice(0, LONG_BLOCK);
  const sentence = Math.max(head.lastIndexOf('. ') + 2, head.lastIndexOf('。') + 1);
  const boundary = [sentence, head.lastIndexOf(' ') + 1].find((at) => at > LONG_BLOCK / 2);
  return boundary ?? (/[\uD800-\uDBFF]$/.test(head) ? LONG_BLOCK - 1 : LONG_BLOCK);
}
