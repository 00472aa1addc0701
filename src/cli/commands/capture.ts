import type { Agent } from 'node:http';
import { Command } from 'commander';
import { getProxyForUrl } from 'proxy-from-env';
import { hasAddress, startCapture } from '../../capture/capture';
import type { ExchangeReport } from '../../capture/exchange-report';
import { readChat } from '../../chat/read';
import { isLoopback } from '../../common/loopback';
import { baseUrlVariables } from '../../profiles/base-url-variables';
import { portOption, runBeside, splitAtDashes } from '../beside-app';
import { readEndpointFlags, targetFor, type EndpointFlags } from '../endpoint-options';
import { orUsageError, UsageError } from '../exit';
import { abridge, printProgress } from '../terminal';

interface Flags extends EndpointFlags {
  out: string;
  port: number;
}

/** Each request repeats the prompt and tools, and so their findings. */
const MAX_REMEMBERED_LINES = 1000;

export const command = new Command('capture')
  .description(
    "Pass an app's requests on to an endpoint, and keep each conversation as a chat file with its recording.",
  )
  .usage('--endpoint <name> --out <folder> [options] [-- command...]')
  .argument('[command...]', 'after --, the app to run with its base URL variables set')
  .requiredOption('--endpoint <name>', 'the endpoint that the app talks to')
  .requiredOption('--out <folder>', 'where the files go')
  .option('--base-url <url>', "where requests go, in place of the endpoint's own address")
  .option('--endpoints <file>', 'a JSON file of your own endpoints, by name')
  .addOption(portOption())
  .action(capture);

async function capture(args: string[], flags: Flags): Promise<void> {
  const { own, app } = splitAtDashes(args);
  if (own.length > 0) throw new UsageError(`Put -- before the app's command, as in: -- ${own.join(' ')}`);
  const choice = await readEndpointFlags(flags);
  const target = orUsageError(targetFor(readChat([]), choice));

  const said = new Set<string>();
  let requests = 0;
  const { baseUrl, isFirst, hasRepeats, stop } = orUsageError(
    await startCapture({
      target,
      definitions: choice.definitions,
      folder: flags.out,
      port: flags.port,
      agent: hasAddress(target) ? await proxyAgentFor(target.baseUrl) : undefined,
      onKept(kept) {
        requests++;
        report(kept, said);
      },
    }),
  );
  const ending = runBeside(app, baseUrl, baseUrlVariables(baseUrl, process.env, target));
  printProgress(`Passing requests on to ${new URL(target.baseUrl).origin}.`);
  if (isFirst)
    printProgress(
      `${flags.out} will hold the app's real conversations. Keys are masked, but what people said is not, so read the files before you commit them.`,
    );
  process.exitCode = await ending;
  await stop();
  if (requests === 0) printProgress(`No request came. The app must use ${baseUrl} as its base URL.`);
  if (hasRepeats())
    printProgress(
      `Several files repeat one prompt and its tools. To move those into a base that they share, run:\n  chatfile extract-base ${/^[\w./-]+$/.test(flags.out) ? flags.out : `"${flags.out}"`}`,
    );
}

async function proxyAgentFor(url: string): Promise<Agent | undefined> {
  const proxy = isLoopback(url) ? '' : getProxyForUrl(url);
  return proxy ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true }) : undefined;
}

/** A finding or a note is printed once, but again wherever it may explain a failure. */
function report({ method, route, status, file, failure, notes, findings }: ExchangeReport, said: Set<string>): void {
  if (said.size > MAX_REMEMBERED_LINES) said.clear();
  const isWorthSaying = (text: string): boolean => failure !== undefined || !file || said.size < said.add(text).size;
  const problems = findings.length > 0 ? ` (${findings.length} ${findings.length === 1 ? 'problem' : 'problems'})` : '';
  const details = [
    ...(failure === undefined ? [] : [abridge(failure, 500)]),
    ...findings
      .filter(({ message }) => isWorthSaying(message))
      .map(
        ({ line, column, severity, message, rule }) => `${file}:${line}:${column}: ${severity}: ${message} [${rule}]`,
      ),
    ...notes.filter(isWorthSaying),
  ];
  printProgress(
    [`${status ?? '---'} ${method} ${route}${file ? ` → ${file}` : ''}${problems}`, ...details].join('\n    '),
  );
}
