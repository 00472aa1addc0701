const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\:,{}[]');

/**
 * Cuts a JSON object into the bytes of each member, without parsing them. A recording of thousands of cases can then be
 * read one case at a time, in a fraction of the memory. Throws a SyntaxError if the bytes are no whole object.
 */
export function splitMembers(bytes: Buffer): Map<string, Buffer> {
  const members = new Map<string, Buffer>();
  let depth = 0;
  let memberStart = bytes.indexOf(OPEN_OBJECT!) + 1;
  let colon = 0;
  for (let at = memberStart; memberStart > 0 && at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      depth++;
    } else if (depth > 0) {
      if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth--;
    } else if (byte === COLON) {
      colon = at;
    } else if (byte === COMMA || byte === CLOSE_OBJECT) {
      if (colon > memberStart) {
        members.set(JSON.parse(bytes.toString('utf8', memberStart, colon)) as string, bytes.subarray(colon + 1, at));
      }
      if (byte === CLOSE_OBJECT) return members;
      memberStart = at + 1;
    }
  }
  throw new SyntaxError('it is not a whole JSON object');
}
