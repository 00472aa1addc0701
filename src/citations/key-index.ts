// Many citations of one long source should not each read all of it, so its words are indexed once. A key is a whole run of
// a to z or of digits, or one ideograph. In other alphabets one letter is too common, so a key is any four in a row.

const SCRIPTS = {
  latin: { isWholeRun: true, shortest: 1, longest: 32 },
  digits: { isWholeRun: true, shortest: 1, longest: 32 },
  ideographs: { isWholeRun: false, shortest: 1, longest: 1 },
  others: { isWholeRun: false, shortest: 4, longest: 4 },
};

/**
 * Where each key stands in a folded text. A list for each key is slow to build for a long source, so keys are hashed
 * into buckets, and each place points to the next one of its bucket. A place may thus hold another key.
 */
export class KeyIndex {
  private readonly firstPlaces: Int32Array;
  private readonly counts: Int32Array;
  private readonly nextPlaces: Int32Array;

  constructor(text: string) {
    this.counts = new Int32Array(Math.ceil(text.length / 4) + 1);
    this.firstPlaces = new Int32Array(this.counts.length).fill(-1);
    this.nextPlaces = new Int32Array(text.length);
    for (let place = text.length - 1; place >= 0; place--) {
      const bucket = this.bucketAt(text, place);
      if (bucket < 0) continue;
      this.nextPlaces[place] = this.firstPlaces[bucket]!;
      this.firstPlaces[bucket] = place;
      this.counts[bucket]!++;
    }
  }

  /** The offset in `part` of its key that has the fewest places. A place of -1 means that there are no more. */
  rarestKeyOf(part: string): { offset: number; firstPlace: number } | undefined {
    let rarest: { offset: number; bucket: number } | undefined;
    for (let offset = 0; offset < part.length; offset++) {
      const bucket = this.bucketAt(part, offset);
      if (bucket >= 0 && (!rarest || this.counts[bucket]! < this.counts[rarest.bucket]!)) rarest = { offset, bucket };
    }
    return rarest && { offset: rarest.offset, firstPlace: this.firstPlaces[rarest.bucket]! };
  }

  placeAfter(place: number): number {
    return this.nextPlaces[place]!;
  }

  /** Gives -1 if no key starts there. */
  private bucketAt(text: string, start: number): number {
    const script = scriptAt(text, start);
    if (!script || (script.isWholeRun && scriptAt(text, start - 1) === script)) return -1;
    let hash = 0;
    let end = start;
    while (end - start < script.longest && scriptAt(text, end) === script)
      hash = (Math.imul(hash, 31) + text.charCodeAt(end++)) >>> 0;
    return end - start < script.shortest ? -1 : hash % this.counts.length;
  }
}

function scriptAt(text: string, offset: number): (typeof SCRIPTS)['latin'] | undefined {
  const code = text.charCodeAt(offset);
  if (code >= 0x80) return code >= 0x3400 ? SCRIPTS.ideographs : SCRIPTS.others;
  if (code >= 0x61 && code <= 0x7a) return SCRIPTS.latin;
  return code >= 0x30 && code <= 0x39 ? SCRIPTS.digits : undefined;
}
