import { apiKey } from './rules/api-key';
import { argumentsNotJson } from './rules/arguments-not-json';
import { arrayWithoutItems } from './rules/array-without-items';
import { brokenReference } from './rules/broken-reference';
import { callWithoutResult } from './rules/call-without-result';
import { changedSetting } from './rules/changed-setting';
import { citationOfLaterResult } from './rules/citation-of-later-result';
import { conflictingSettings } from './rules/conflicting-settings';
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
import { impliedEndpoint } from './rules/implied-endpoint';
import { invalidArguments } from './rules/invalid-arguments';
import { invalidCallId } from './rules/invalid-call-id';
import { invalidDocument } from './rules/invalid-document';
import { invalidHandler } from './rules/invalid-handler';
import { invalidJson } from './rules/invalid-json';
import { invalidPattern } from './rules/invalid-pattern';
import { invalidPropertyName } from './rules/invalid-property-name';
import { invalidRequest } from './rules/invalid-request';
import { invalidSchema } from './rules/invalid-schema';
import { invalidTest } from './rules/invalid-test';
import { invalidToolName } from './rules/invalid-tool-name';
import { invalidValue } from './rules/invalid-value';
import { longDescription } from './rules/long-description';
import { longDocument } from './rules/long-document';
import { malformedCitation } from './rules/malformed-citation';
import { misplacedKey } from './rules/misplaced-key';
import { missingDescription } from './rules/missing-description';
import { missingParameters } from './rules/missing-parameters';
import { missingProperties } from './rules/missing-properties';
import { missingReasoning } from './rules/missing-reasoning';
import { misspeltKeyword } from './rules/misspelt-keyword';
import { movedCitation } from './rules/moved-citation';
import { nativeRequest } from './rules/native-request';
import { notStrict } from './rules/not-strict';
import { refusedKeyword } from './rules/refused-keyword';
import { refusedMedia } from './rules/refused-media';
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
import { settingOutOfRange } from './rules/setting-out-of-range';
import { strictOpenObject } from './rules/strict-open-object';
import { strictOptionalProperty } from './rules/strict-optional-property';
import { strictTooLarge } from './rules/strict-too-large';
import { strictUnsupported } from './rules/strict-unsupported';
import { textBesideCalls } from './rules/text-beside-calls';
import { tooManyCacheMarks } from './rules/too-many-cache-marks';
import { tooManyTools } from './rules/too-many-tools';
import { typeName } from './rules/type-name';
import { undeclaredTool } from './rules/undeclared-tool';
import { unenforcedKeyword } from './rules/unenforced-keyword';
import { unknownEndpoint } from './rules/unknown-endpoint';
import { unknownKey } from './rules/unknown-key';
import { unknownTool } from './rules/unknown-tool';
import { unmatchedCitation } from './rules/unmatched-citation';
import { unsupportedCitation } from './rules/unsupported-citation';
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
  conflictingSettings,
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
  impliedEndpoint,
  invalidArguments,
  invalidCallId,
  invalidDocument,
  invalidHandler,
  invalidPattern,
  invalidPropertyName,
  invalidSchema,
  invalidTest,
  invalidToolName,
  invalidValue,
  longDescription,
  longDocument,
  malformedCitation,
  misplacedKey,
  missingDescription,
  missingParameters,
  missingProperties,
  missingReasoning,
  misspeltKeyword,
  movedCitation,
  notStrict,
  refusedKeyword,
  refusedMedia,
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
  settingOutOfRange,
  strictOpenObject,
  strictOptionalProperty,
  strictTooLarge,
  strictUnsupported,
  textBesideCalls,
  tooManyCacheMarks,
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

/** For a provider's own request: all that holds of any request, and none of what is about the format of chat files. */
export const NATIVE_RULES: readonly Rule[] = [
  nativeRequest,
  invalidRequest,
  ...RULES.filter(
    (rule) =>
      rule.reads === 'text' || (rule.reads === 'schemas' && rule !== refusedToolKey && rule !== missingParameters),
  ),
  argumentsNotJson,
  callWithoutResult,
  conflictingSettings,
  invalidArguments,
  invalidCallId,
  invalidToolName,
  missingReasoning,
  refusedMedia,
  repeatedCallId,
  repeatedToolName,
  resultNameMismatch,
  resultWithoutCall,
  roleOrder,
  settingOutOfRange,
  strictTooLarge,
  tooManyCacheMarks,
  tooManyTools,
  undeclaredTool,
  unknownTool,
  unsupportedSetting,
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
  return [
    invalidJson,
    foreignFile,
    brokenReference,
    nativeRequest,
    invalidRequest,
    ...RULES,
    ...(await loadFileRules()),
  ];
}
