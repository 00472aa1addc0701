import { hash } from 'node:crypto';

/** A short stand-in for a text, to tell later whether another text is the same. It is not for security. */
export function fingerprint(text: string): string {
  return hash('sha1', text, 'base64');
}
