import { rangeInString } from '../../json/locate';
import { citingPassages } from '../citations';
import { answer, question } from '../examples';
import type { Fix, Rule } from '../types';

const MESSAGES = {
  unclosed: 'This citation is never closed. End it with a tag such as </co: 0:[0]>, or remove <co>.',
  unopened: 'This closes a citation that was never opened. Put <co> before the cited text, or remove this tag.',
  malformed: 'This citation tag is malformed. Write <co>text</co: 0:[1]>, with a group and its items.',
};

export const malformedCitation: Rule = {
  id: 'malformed-citation',
  severity: 'warning',
  summary: 'A citation tag is malformed, unclosed or never opened.',
  explanation:
    'A citation is written `<co>text</co: 0:[1,2],1:[0]>`: for each group, its number and the items cited. A ' +
    "broken tag cites nothing. Tags count only in an assistant's text, and never inside code.",
  example: { documents: ['Rain in Oslo.'], messages: [question, answer('It is <co>raining</co>.')] },
  reads: 'citations',
  *check({ chat }) {
    for (const { passage, problems } of citingPassages(chat)) {
      const { path } = passage;
      for (const within of problems) {
        const fix: Fix = {
          title: 'Remove the tag',
          safe: false,
          edits: (json) => [{ ...rangeInString(json, path, within), text: '' }],
        };
        yield {
          path,
          at: { within },
          message: MESSAGES[within.kind],
          fixes: within.kind === 'malformed' ? [] : [fix],
        };
      }
    }
  },
};
