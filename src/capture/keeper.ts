// Turns the exchanges that passed into chat files and recordings. It runs on a thread of its own, so the app never waits.
import { readChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { bareText } from '../citations/resolve';
import { fingerprint } from '../common/fingerprint';
import { positionsIn } from '../common/lines';
import { ok, type Result } from '../common/result';
import { Conversations } from '../convert/conversations';
import { joinExchange, payloadsIn, readAskedChat, type AskedChat, type Outcome } from '../convert/join-exchange';
import { Unconvertible } from '../convert/types';
import { maskOf } from '../endpoints/connection';
import type { Importer } from '../endpoints/importer';
import { reasonInBody } from '../endpoints/provider-error';
import { IMPORTERS, protocolOf } from '../endpoints/registry';
import { parseValue } from '../json/parse';
import { printPretty } from '../json/print';
import { asObject, type JsonObject } from '../json/value';
import { lint } from '../lint/lint';
import { standalone } from '../load/loader';
import { PROFILES } from '../profiles/profiles';
import { profileOf } from '../profiles/target';
import type { Definitions } from '../profiles/types';
import { ExchangeWriter, type Traffic } from '../recording/exchange';
import { Recording, recordingPathOf } from '../recording/recording';
import { localTime } from '../recording/take';
import { describeMasked } from '../trust/mask';
import { CaptureFolder, type WrittenFile } from './folder';
import { notKept, type ExchangeReport } from './exchange-report';
import { decompress, secretsIn, withoutKeys } from './plain-request';
import type { PassedExchange } from './proxy';
import { baseTextOf } from './shared-base';

export interface KeeperSettings {
  folder: string;
  endpoint: string;
  definitions: Definitions | undefined;
  /** The path of the upstream's base URL, which recorded routes leave out. */
  basePath: string;
  /** The secrets in our environment, which the app inherits and may send. */
  secrets: string[];
}

/** The name of the take. No test has it, so recording the file as a test leaves the app's own traffic in place. */
const TAKE = '(captured)';
const OTHER_REQUESTS = 'other-requests';
/** A recording is rewritten whole at each exchange, so requests that are no chats start a new file after this many. */
const MAX_OTHERS_IN_FILE = 100;
const MAX_FAILURE_LENGTH = 2000;

export class Keeper {
  private readonly conversations = new Conversations<WrittenFile>();
  private readonly folder: CaptureFolder;
  private others: { path: string; count: number } | undefined;

  constructor(private readonly settings: KeeperSettings) {
    this.folder = new CaptureFolder(settings.folder);
  }

  /** Exchanges must be given one at a time, in the order in which they ended. */
  async keep(passed: PassedExchange): Promise<ExchangeReport> {
    const { method, status, error } = passed;
    const secrets = [...secretsIn(passed.path, passed.requestHeaders), ...this.settings.secrets];
    const hide = (text: string): string => maskOf(secrets, 'error').text(text).value;
    const path = withoutKeys(passed.path);
    const { basePath } = this.settings;
    const route = path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : path;
    const kept: ExchangeReport = {
      method,
      route: hide(route),
      status,
      failure: error && hide(error),
      notes: [],
      findings: [],
    };

    const request = decompress(passed.request, passed.requestHeaders);
    if (!request.ok) return notKept(kept, request.message);
    const response = decompress(passed.response, passed.responseHeaders);
    if (!response.ok) return notKept(kept, response.message);
    if (status !== undefined && status >= 300)
      kept.failure = hide(reasonInBody(response.value.toString())).slice(0, MAX_FAILURE_LENGTH).toWellFormed();

    const headers = { get: (name: string) => passed.responseHeaders[name]?.toString() };
    const traffic = { method, route, status, headers, error, request: request.value, response: response.value };
    const chat = await this.keepChat(traffic, path.split('?')[0]!, secrets, kept);
    if (!chat.ok) return notKept(kept, chat.message);
    const recording = chat.value ? recordingPathOf(kept.file!) : this.pathForOthers();
    const recorded = await this.record(recording, traffic, secrets, chat.value?.model, passed.ms);
    if (recorded.ok) kept.file ??= recording;
    else kept.notes.push(`It was not recorded. ${recorded.message}`);
    return kept;
  }

  /** Writes the conversation's file and fills in `kept`. Gives no chat for a request that is not understood as one. */
  private async keepChat(
    traffic: Traffic,
    path: string,
    secrets: string[],
    kept: ExchangeReport,
  ): Promise<Result<Chat | undefined>> {
    const importer = traffic.method === 'POST' ? this.importerFor(path) : undefined;
    if (!importer) return ok(undefined);
    const mask = maskOf(secrets, 'data');
    const body = mask.json(parseValue(traffic.request!.toString()) ?? null);
    const asked = this.read(asObject(body.value), path, importer, kept);
    if (!asked) return ok(undefined);

    const found = this.conversations.find(asked.chat, asked.link);
    const savedText = found && (await this.folder.read(found.conversation.place));
    const earlier = found && savedText ? { ...found, chat: readChatFile(savedText).chat } : undefined;
    const joined = joinExchange(asked, await outcomeOf(traffic, importer, kept), earlier);
    // A stream may cut a secret in two, so the reply is masked once it is whole.
    const whole = mask.json(joined.chat.root);
    const file = readChatFile(`${printPretty(whole.value)}\n`);

    const continued = earlier?.branches ? undefined : earlier?.conversation;
    const replaced = continued && (await this.folder.replace(continued.place, file.json.text));
    if (replaced && !replaced.ok) return replaced;
    const written = replaced?.value
      ? ok(replaced.value)
      : await this.folder.create(firstQuestion(file.chat), file.json.text);
    if (!written.ok) return written;
    if (found && !found.branches && !replaced?.value) {
      this.conversations.forget(found.conversation);
      asked.notes.add(
        `${found.conversation.place.path} was changed meanwhile, so the conversation goes on in a new file.`,
      );
    }
    const { unanswered, links } = joined;
    this.conversations.remember(written.value, file.chat, { earlier: continued, unanswered, links });

    const labels = [...new Set([...body.labels, ...whole.labels])];
    kept.file = written.value.path;
    const baseText = baseTextOf(file.chat);
    kept.setup = baseText && fingerprint(baseText);
    kept.failure = joined.failure && mask.text(joined.failure.message).value;
    kept.notes.push(...asked.notes, ...(labels.length > 0 ? [describeMasked(labels, 'the file')] : []));
    const positionOf = positionsIn(file.json.text);
    kept.findings = (await lint(standalone(file, kept.file), { definitions: this.settings.definitions }))
      .filter(({ severity }) => severity === 'error' || severity === 'warning')
      .map(({ start, severity, rule, message }) => ({ ...positionOf(start), severity, rule, message }));
    return ok(file.chat);
  }

  /** An endpoint may answer on several vendors' routes. Its own protocol is preferred where two share one. */
  private importerFor(path: string): Importer | undefined {
    const onRoute = IMPORTERS.filter(({ route }) => route.test(path));
    const own = protocolOf(profileOf(this.settings.endpoint, this.settings.definitions)!).importer;
    return onRoute.find((importer) => importer === own) ?? onRoute[0];
  }

  private read(
    body: JsonObject | undefined,
    path: string,
    importer: Importer,
    kept: ExchangeReport,
  ): AskedChat | undefined {
    const { endpoint, definitions } = this.settings;
    // The chat file names the capture's endpoint, unless that is a built-in vendor which does not serve this route.
    const speaksIt = protocolOf(profileOf(endpoint, definitions)!).importer?.route.test(path);
    const isBuiltInVendor = !definitions?.has(endpoint) && profileOf(endpoint)?.place === 'hosted';
    try {
      if (!body) throw new Unconvertible('Its body is not a JSON object.');
      return readAskedChat(body, path, speaksIt || !isBuiltInVendor ? endpoint : importer.endpoint);
    } catch (error) {
      if (!(error instanceof Unconvertible)) throw error;
      kept.notes.push(`It is only recorded, since it cannot be read as a chat. ${error.message}`);
      return undefined;
    }
  }

  private pathForOthers(): string {
    if (!this.others || this.others.count === MAX_OTHERS_IN_FILE)
      this.others = { path: recordingPathOf(this.folder.freePath(OTHER_REQUESTS)), count: 0 };
    this.others.count++;
    return this.others.path;
  }

  private async record(
    path: string,
    traffic: Traffic,
    secrets: string[],
    model: string | undefined,
    ms: number,
  ): Promise<Result<unknown>> {
    const opened = await Recording.open(path);
    if (!opened.ok) return opened;
    const recording = opened.value;
    const earlier = recording.get(TAKE);
    if (!earlier.ok) return earlier;
    const { endpoint, definitions } = this.settings;
    const { recorded = localTime(new Date()), time_ms = 0, exchanges = [] } = earlier.value ?? {};
    recording.set(TAKE, {
      recorded,
      endpoint,
      type: profileOf(endpoint, definitions)!.name,
      model,
      time_ms: time_ms + Math.round(ms),
      captured: true,
      exchanges: [...exchanges, new ExchangeWriter(recording.shared, secrets).write(traffic)],
    });
    return recording.save();
  }
}

async function outcomeOf(
  { status, response }: Traffic,
  importer: Importer,
  { failure: message }: ExchangeReport,
): Promise<Outcome> {
  const failure = message === undefined ? undefined : { status, message };
  if (status === undefined || status >= 300) return { failure };
  return { payloads: await payloadsIn(response, protocolOf(PROFILES[importer.endpoint])), failure };
}

function firstQuestion(chat: Chat): string {
  const question = chat.messages.find(({ role }) => role === 'user');
  return question ? bareText(chat, question) : '';
}
