import { addToGroup } from '../common/groups';
import { MASKED, type Mask } from '../trust/mask';

/**
 * Splits JSON text into threes: what comes before a member that is a string, its key, and that string as written. It
 * looks for the closing quote, since a group repeated for each escape would overflow the stack on a long string.
 */
const STRING_MEMBER = /("\w+": ?")([^]*?(?<!\\)(?:\\\\)*)(?=")/;

/** A response's body without the secrets in it, even those that a stream cut across the same key of several events. */
export function maskStream(body: string, mask: Mask): string {
  if (mask.spellings.length === 0) return body;
  const parts = mask.text(body).value.split(STRING_MEMBER);
  const placesByKey = new Map<string, number[]>();
  for (let place = 2; place < parts.length; place += 3) addToGroup(placesByKey, parts[place - 1]!, place);

  for (const places of placesByKey.values()) {
    const text = places.map((place) => parts[place]).join('');
    const found = mask.find(text);
    if (found.length === 0) continue;
    // A secret's first character becomes the mask and the others nothing, so that each event keeps its own text.
    const characters = text.split('');
    for (const { start, end } of found) characters.fill('', start, end)[start] = MASKED;
    let start = 0;
    for (const place of places) parts[place] = characters.slice(start, (start += parts[place]!.length)).join('');
  }
  return parts.join('');
}
