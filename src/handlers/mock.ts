import { mockedResult } from '../chat/mock-entries';
import { printSpaced } from '../json/print';
import { asArray, isObject, toJson } from '../json/value';
import type { Prepare } from './kind';

export const prepareMock: Prepare = ({ key, spec }) => {
  const entries = asArray(spec.get('mock'));
  if (!entries?.every(isObject) || !entries.every((entry) => entry.has('result'))) {
    throw new Error(`The "mock" for "${key}" must be a list of entries such as {"when": {…}, "result": …}.`);
  }
  return {
    run(args) {
      const result = mockedResult(entries, args);
      return result === undefined ? toJson({ error: `No mock matches the arguments ${printSpaced(args)}.` }) : result;
    },
  };
};
