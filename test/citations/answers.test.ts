import { describe, expect, test } from 'vitest';
import { checkClaim, claimsOf } from '../../src/citations/claims';
import { isForJudge } from '../../src/judge/claims';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';
import { SCENES } from './answers';

/** What `grounded: true` makes of an answer before any judge is asked. */
function outcomeOf({ documents, calls = [] }, answer) {
  const refs = documents
    ? documents.map((_, item) => `0:[${item}]`)
    : calls.flatMap(([, , value], group) => [value].flat().map((_, item) => `${group}:[${item}]`));
  const content = answer.replace(
    /«(.*?)(?:\|([\d,]+))?»/g,
    (_, span, items = '0') => `<co>${span}</co: ${items.split(',').map((item) => refs[item])}>`,
  );
  const exchanges = calls.flatMap(([name, args, value], i) => [
    calling(call(`c${i}`, name, args)),
    result(`c${i}`, value),
  ]);
  const chat = chatOf({ documents, messages: [user('?'), ...exchanges, assistant(content)] });
  const claims = claimsOf(chat, chat.messages.at(-1));
  expect(claims.some(({ citation }) => citation)).toBe(true);
  const open = claims.filter((claim) => {
    const { support } = checkClaim(claim);
    return support !== 'supported' && (claim.citation || support !== 'unknown');
  });
  return open.length === 0 ? 'passes' : open.every(isForJudge) ? 'for the judge' : 'fails';
}

describe.each(SCENES)('$name', (scene) => {
  test.each(scene.wrong)('wrong: %j', (answer) => expect(outcomeOf(scene, answer)).not.toBe('passes'));
  test.each(scene.settled)('settled: %j', (answer) => expect(outcomeOf(scene, answer)).toBe('passes'));
  test.each(scene.reworded)('reworded: %j', (answer) => expect(outcomeOf(scene, answer)).not.toBe('fails'));
});
