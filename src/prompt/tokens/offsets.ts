/**
 * Where tokens end in a text, from their lengths in UTF-8 bytes. A tokenizer may have added a leading space or composed
 * accents. After any other change to the text, the boundaries are spread in proportion; the ids are not affected.
 */
export function tokenEnds(text: string, byteLengths: readonly number[]): number[] {
  const total = byteLengths.reduce((sum, length) => sum + length, 0);
  const fits = (form: string): boolean => [0, 1].includes(total - Buffer.byteLength(form));
  const composes = !fits(text) && fits(text.normalize('NFC'));
  const size = Buffer.byteLength(composes ? text.normalize('NFC') : text);
  const hasLeadingSpace = total === size + 1;
  if (size === text.length && total === size) {
    let end = 0;
    return byteLengths.map((length) => (end += length));
  }

  const units = text.matchAll(composes ? /\P{M}[\p{M}\u1160-\u11ff]*|\p{M}+/gu : /[^]/gu);
  let [end, bytesUsed, bytesWanted] = [0, 0, 0];
  return byteLengths.map((length, i) => {
    bytesWanted += length - (hasLeadingSpace && i === 0 ? 1 : 0);
    const wanted = hasLeadingSpace ? bytesWanted : (bytesWanted * size) / total;
    while (bytesUsed < wanted && end < text.length) {
      const unit = units.next().value![0];
      bytesUsed += Buffer.byteLength(composes ? unit.normalize('NFC') : unit);
      end += unit.length;
    }
    return end;
  });
}
