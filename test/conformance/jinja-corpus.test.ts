import { test } from 'vitest';
import { expectCorpusToAgree } from './corpus-agreement';
import { randomChats } from './random-chats';

test('real templates agree with transformers on random conversations', () =>
  expectCorpusToAgree(randomChats(100).map((text, i) => ({ name: `random chat ${i}`, text }))));
