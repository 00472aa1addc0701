import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import JSZip from 'jszip';
import mammoth from 'mammoth';
import { Unreadable } from './file-text';
import { outlineHtml } from './html/outline';
import type { Outline } from './outline';
import { outlineText } from './prose';

/** mammoth needs 50 to 100 times the XML's size in memory, and a small archive can unpack to gigabytes. */
const MAX_XML_MB = 20;

/** A Word file has no lines, so origins count those of the text that is read from it. */
export async function outlineDocx(file: string): Promise<Outline> {
  const outline = outlineHtml(await toHtml(await readFile(file)));
  return { ...outline, place: outlineText(outline.text).place };
}

async function toHtml(bytes: Buffer): Promise<string> {
  const options = {
    styleMap: ["p[style-name='Title'] => h1:fresh"],
    convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
  };
  try {
    const { value } = await mammoth.convertToHtml({ buffer: await withHiddenTextStruckOut(bytes) }, options);
    // The arrow that leads back from each footnote is mammoth's own.
    return value.replace(/ <a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, '');
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable('it is encrypted or corrupt, or not a Word file');
  }
}

const TURNED_OFF = /<w:(?:vanish|d?strike) w:val="(?:0|false|off)" ?\/>/g;
const HIDDEN_OR_STRUCK_TWICE = /<w:(?:vanish|dstrike)(?: w:val="\w+")? ?\/>/g;

/** mammoth would give hidden and doubly struck text as current. What is struck out once, it marks, and we leave out. */
async function withHiddenTextStruckOut(bytes: Buffer): Promise<Buffer> {
  const zip = await JSZip.loadAsync(bytes);
  await checkUnpackedSize(zip);
  for (const part of zip.file(/^word\/(?:document\d*|footnotes|endnotes)\.xml$/)) {
    const xml = await part.async('string');
    zip.file(part.name, xml.replace(TURNED_OFF, '').replace(HIDDEN_OR_STRUCK_TWICE, '<w:strike/>'), {
      compression: 'STORE',
    });
  }
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** The sizes that an archive states may be wrong, so the bytes are counted as they come. Pictures are never unpacked. */
async function checkUnpackedSize(zip: JSZip): Promise<void> {
  let size = 0;
  for (const part of zip.file(/\.(?:xml|rels)$/i)) {
    for await (const chunk of new Readable().wrap(part.nodeStream())) {
      size += (chunk as Buffer).length;
      if (size > MAX_XML_MB * 1e6)
        throw new Unreadable(
          `it unpacks to more than the limit of ${MAX_XML_MB} MB of XML; divide it, or save it as HTML`,
        );
    }
  }
}
