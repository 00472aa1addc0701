import { addToGroup } from '../common/groups';
import { describeMismatch, type ReportEntry } from './report';

/** A JUnit XML report, with a suite for each file. A test that asserts nothing is skipped. */
export function junitReport(entries: readonly ReportEntry[]): string {
  const byFile = new Map<string, ReportEntry[]>();
  for (const entry of entries) addToGroup(byFile, entry.file, entry);
  const suites = [...byFile].flatMap(([file, tests]) => [
    `  <testsuite name="${escape(file)}" ${totals(tests)}>`,
    ...tests.map(testCase),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="chatfile" ${totals(entries)}>`,
    ...suites,
    '</testsuites>',
    '',
  ].join('\n');
}

function totals(entries: readonly ReportEntry[]): string {
  const count = (wanted: string): number => entries.filter(({ status }) => status === wanted).length;
  const ms = entries.reduce((sum, { time_ms = 0 }) => sum + time_ms, 0);
  return `tests="${entries.length}" failures="${count('failed')}" skipped="${count('empty')}" time="${ms / 1000}"`;
}

function testCase({ file, name, status, failures, time_ms = 0 }: ReportEntry): string {
  const opening = `    <testcase name="${escape(name)}" classname="${escape(file)}" file="${escape(file)}" time="${time_ms / 1000}"`;
  if (status === 'passed') return `${opening}/>`;
  if (status === 'empty') return `${opening}><skipped message="Nothing to assert."/></testcase>`;
  const details = failures.map((failure) => describeMismatch(file, failure)).join('\n');
  return `${opening}><failure message="${escape(failures[0]!.message.split('\n', 1)[0]!)}">${escape(details)}</failure></testcase>`;
}

/** XML has no way to write most control characters, even as references. */
function escape(text: string): string {
  return text
    .toWellFormed()
    .replace(/(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
