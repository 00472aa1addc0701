/** A synthetic PDF with these lines, or pieces `{x, y, text}`, on each page. `trailer`, `font` and `page` are PDF dictionary entries, and `drawing` is operators. */
export function pdfOf(
  pages,
  { trailer = '', page = '', drawing = '', font = '/Subtype /Type1 /BaseFont /Helvetica' } = {},
) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')}] >>`,
    `<< /Type /Font ${font} >>`,
    ...pages.flatMap((lines, i) => {
      const stream = `BT /F1 10 Tf 12 TL 40 760 Td ${lines.map(drawn).join(' ')} ET ${drawing}`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> ${page} /Contents ${5 + 2 * i} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, i) => {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${i + 1} 0 obj\n${object}\nendobj\n`;
  });
  return `${pdf}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${pdf.length}\n%%EOF\n`;
}

const drawn = (piece) =>
  typeof piece === 'string' ? `(${piece}) Tj T*` : `1 0 0 1 ${piece.x} ${piece.y} Tm (${piece.text}) Tj`;

const hex = (bytes) => `<${'ab'.repeat(bytes)}>`;

export const ENCRYPTED_PDF = pdfOf([['Secret']], {
  trailer: `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hex(32)} /U ${hex(32)} >> /ID [${hex(16)} ${hex(16)}]`,
});

export const UNEMBEDDED_CJK_PDF = pdfOf([['N-e9']], {
  font: `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0
    /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 0 >>
    /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >>]`,
});
