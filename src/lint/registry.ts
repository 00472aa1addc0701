import { apiKey } from './rules/api-key';
import { argumentsNotJson } from './rules/arguments-not-json';
import { arrayWithoutItems } from './rules/array-without-items';
import { brokenReference } from './rules/broken-reference';
import { callWithoutResult } from './rules/call-without-result';
import { changedSetting } from './rules/changed-setting';
import { citationOfLaterResult } from './rules/citation-of-later-result';
import { danglingCitation } from './rules/dangling-citation';
import { danglingRef } from './rules/dangling-ref';
import { defaultMismatch } from './rules/default-mismatch';
import { draft7Tuple } from './rules/draft-7-tuple';
import { droppedKeyword } from './rules/dropped-keyword';
import { emptyMessage } from './rules/empty-message';
import { emptyTest } from './rules/empty-test';
import { enumMismatch } from './rules/enum-mismatch';
import { foreignFile } from './rules/foreign-file';
import { grammarFailure } from './rules/grammar-failure';
import { guessedReference } from './rules/guessed-reference';
import { invalidArguments } from './rules/invalid-arguments';
import { invalidCallId } from './rules/invalid-call-id';
import { invalidDocument } from './rules/invalid-document';
import { invalidHandler } from './rules/invalid-handler';
import { invalidJson } from './rules/invalid-json';
import { invalidPattern } from './rules/invalid-pattern';
import { invalidPropertyName } from './rules/invalid-property-name';
import { invalidSchema } from './rules/invalid-schema';
import { invalidToolName } from './rules/invalid-tool-name';
import { invalidValue } from './rules/invalid-value';
import { longDescription } from './rules/long-description';
import { longDocument } from './rules/long-document';
import { malformedCitation } from './rules/malformed-citation';
import { misplacedKey } from './rules/misplaced-key';
import { missingDescription } from './rules/missing-description';
import { missingParameters } from './rules/missing-parameters';
import { missingProperties } from './rules/missing-properties';
import { misspeltKeyword } from './rules/misspelt-keyword';
import { movedCitation } from './rules/moved-citation';
import { notStrict } from './rules/not-strict';
import { refusedKeyword } from './rules/refused-keyword';
import { refusedToolKey } from './rules/refused-tool-key';
import { repairedShape } from './rules/repaired-shape';
import { repeatedCallId } from './rules/repeated-call-id';
import { repeatedKey } from './rules/repeated-key';
import { repeatedTestName } from './rules/repeated-test-name';
import { repeatedToolName } from './rules/repeated-tool-name';
import { requiredOnProperty } from './rules/required-on-property';
import { requiredUnknownProperty } from './rules/required-unknown-property';
import { resultNameMismatch } from './rules/result-name-mismatch';
import { resultWithoutCall } from './rules/result-without-call';
import { roleOrder } from './rules/role-order';
import { roleSpelling } from './rules/role-spelling';
import { rootCombinator } from './rules/root-combinator';
import { rootNotObject } from './rules/root-not-object';
import { strictOpenObject } from './rules/strict-open-object';
import { strictOptionalProperty } from './rules/strict-optional-property';
import { strictTooLarge } from './rules/strict-too-large';
import { strictUnsupported } from './rules/strict-unsupported';
import { textBesideCalls } from './rules/text-beside-calls';
import { tooManyTools } from './rules/too-many-tools';
import { typeName } from './rules/type-name';
import { undeclaredTool } from './rules/undeclared-tool';
import { unenforcedKeyword } from './rules/unenforced-keyword';
import { unmatchedCitation } from './rules/unmatched-citation';
import { unsupportedCitation } from './rules/unsupported-citation';
import { unknownEndpoint } from './rules/unknown-endpoint';
import { unknownKey } from './rules/unknown-key';
import { unknownTool } from './rules/unknown-tool';
import { unsupportedContent } from './rules/unsupported-content';
import { unsupportedSetting } from './rules/unsupported-setting';
import { unsupportedToolChoice } from './rules/unsupported-tool-choice';
import { untypedProperty } from './rules/untyped-property';
import type { FileRule, Rule, RuleInfo } from './types';

/** For a text that reads as a chat. */
export const RULES: readonly Rule[] = [
  apiKey,
  argumentsNotJson,
  arrayWithoutItems,
  callWithoutResult,
  changedSetting,
  citationOfLaterResult,
  danglingCitation,
  danglingRef,
  defaultMismatch,
  draft7Tuple,
  droppedKeyword,
  emptyMessage,
  emptyTest,
  enumMismatch,
  grammarFailure,
  guessedReference,
  invalidArguments,
  invalidCallId,
  invalidDocument,
  invalidHandler,
  invalidPattern,
  invalidPropertyName,
  invalidSchema,
  invalidToolName,
  invalidValue,
  longDescription,
  longDocument,
  malformedCitation,
  misplacedKey,
  missingDescription,
  missingParameters,
  missingProperties,
  misspeltKeyword,
  movedCitation,
  notStrict,
  refusedKeyword,
  refusedToolKey,
  repairedShape,
  repeatedCallId,
  repeatedKey,
  repeatedTestName,
  repeatedToolName,
  requiredOnProperty,
  requiredUnknownProperty,
  resultNameMismatch,
  resultWithoutCall,
  roleOrder,
  roleSpelling,
  rootCombinator,
  rootNotObject,
  strictOpenObject,
  strictOptionalProperty,
  strictTooLarge,
  strictUnsupported,
  textBesideCalls,
  tooManyTools,
  typeName,
  undeclaredTool,
  unenforcedKeyword,
  unknownEndpoint,
  unknownKey,
  unknownTool,
  unmatchedCitation,
  unsupportedCitation,
  unsupportedContent,
  unsupportedSetting,
  unsupportedToolChoice,
  untypedProperty,
];

/** They bring in the template engine, so they load only when a file is checked with them. */
export async function loadFileRules(): Promise<readonly FileRule[]> {
  return [
    (await import('./rules/missing-file')).missingFile,
    (await import('./rules/unknown-rule')).unknownRule,
    (await import('./rules/unread-key')).unreadKey,
    ...(await import('./template-rules')).TEMPLATE_RULES,
  ];
}

export async function allRules(): Promise<RuleInfo[]> {
  return [invalidJson, foreignFile, brokenReference, ...RULES, ...(await loadFileRules())];
}
