import { createHash } from 'node:crypto';

/** Choices that depend only on their labels, so that a scenario is the same however its requests interleave. */
export function choices(...labels) {
  let count = 0;
  const below = (limit) => createHash('sha256').update(`${labels} ${count++}`).digest().readUInt32BE() % limit;
  return { below, among: (options) => options[below(options.length)], oneIn: (odds) => below(odds) === 0 };
}
