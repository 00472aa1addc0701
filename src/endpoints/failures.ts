import { problem } from '../common/result';
import type { Fault } from '../http/types';
import type { Target } from '../profiles/types';
import { howToSetKey, maskOf, secretsOf } from './connection';
import { errorInPayload, reasonInBody } from './provider-error';
import type { Failure } from './types';

const MAX_REASON = 800;
const AGAIN = 'Run again to carry on.';

const CHECK_ACCOUNT = "Check the account's plan and balance.";
const EMPTY_ACCOUNT =
  /insufficient_quota|spend_limit_reached|API usage limits|credit balance|(?:insufficient|more) credits|calls \/ month|PerDayPerProject/i;

/** Amazon answers 403 both to bad credentials and to good ones that lack a permission. */
const BAD_LOGIN = /security token|signature|API Key|Authentication failed/i;

/** How servers say that they could not use a call that the model wrote. */
const BAD_CALL =
  /HALLUCINATED|invalid.tool.generation|NO_VALID_RESPONSE|no valid (?:tool|response)|tool_use_failed|tool call validation|MALFORMED_(?:FUNCTION|TOOL)|UNEXPECTED_TOOL_CALL/i;

/** A body may quote the chat or a tool's name, so a lone everyday word proves nothing. */
const ADVICE: [RegExp, string][] = [
  [EMPTY_ACCOUNT, CHECK_ACCOUNT],
  [
    // Ollama's words.
    /input length exceeds the context length|prompt is longer than the context length/,
    'Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or shorten the chat or its documents.',
  ],
  [
    /context[ _](?:length|size|window)|too[ _](?:many[ _]tokens|large for model)|(?:prompt|input) (?:is )?too long|input token count|request_too_large/i,
    'Shorten the chat or its documents, or choose a model with a longer context.',
  ],
  [BAD_CALL, 'The model wrote a bad call; the file is not at fault. Run again, or try another model.'],
  [/--enable-auto-tool-choice|--jinja|--trust-request-chat-template/, 'Start the server with those options.'],
  [/inference profile/, 'Name the model by its inference profile, whose id starts with "us.", "eu." or "global.".'],
  [/does not support thinking/, 'Remove "reasoning_effort", or choose a model that thinks.'],
  [/does not support tools|No endpoints found that support tool/, 'Choose a model that can call tools.'],
  [/v1\/responses/, 'This needs OpenAI\'s Responses API. Use the endpoint, or the endpoint type, "openai-responses".'],
  [
    /invalid.model|model identifier is invalid|model_not_found|\bmodels?\b.{0,80}(?:not found|not exist|is required)|not a valid model|"model: /i,
    'Name a model that this endpoint has, with "model".',
  ],
];

/** Words for what went wrong with one target. Whatever a server said is quoted without secrets. */
export class FailureWriter {
  constructor(
    private readonly target: Target,
    private readonly key: string | undefined,
    /** Those that a login gave. */
    private readonly otherSecrets: string[] = [],
  ) {}

  /** `began`: part of the reply had come. */
  ofFault(fault: Fault, began: boolean): Failure {
    const { name } = this.target;
    switch (fault.kind) {
      case 'stopped':
        return problem('stopped', 'Stopped.');
      case 'status':
        return this.ofStatus(fault);
      case 'too-long':
        return this.tooLong(fault.limit);
      case 'silent':
        return problem('interrupted', `"${name}" sent nothing for ${fault.ms / 1000} s. ${AGAIN}`);
      case 'busy':
        return this.midReply(reasonInBody(fault.body));
      case 'network':
        return began ? this.cut() : this.unreachable(fault);
    }
  }

  /** For a retry's one line. */
  briefly(fault: Fault): string {
    if (fault.kind === 'status') return `HTTP ${fault.status}${this.quote(reasonInBody(fault.body))}`;
    if (fault.kind === 'busy') return `the server is busy${this.quote(reasonInBody(fault.body))}`;
    return fault.kind === 'network' ? `the connection failed${this.quote(fault.reason)}` : fault.kind;
  }

  cut(): Failure {
    return problem('interrupted', `The reply from "${this.target.name}" broke off before its end. ${AGAIN}`);
  }

  tooLong(limit: string): Failure {
    return problem('limit', `The reply from "${this.target.name}" went past the limit of ${limit}. Set "max_tokens".`);
  }

  /** The error that a payload reports, if it does. A service has put its own into words already. */
  inPayload(payload: object): Failure | undefined {
    const { error } = payload as { error?: Failure };
    if (this.target.profile.runsIn && error?.ok === false) return error;
    const reason = errorInPayload(payload);
    return reason === undefined ? undefined : this.midReply(reason);
  }

  midReply(reason: string): Failure {
    return refusal(
      `"${this.target.name}" reported an error${this.quote(reason)}. ${adviceOn(reason) ?? AGAIN}`,
      reason,
    );
  }

  /** `isWhole`: it is all that the server sent, so the address is probably not the API's. */
  unreadable(text: string, isWhole: boolean): Failure {
    const advice = isWhole ? this.checkUrl() : AGAIN;
    const message = `"${this.target.name}" sent something that is not a reply${this.quote(reasonInBody(text))}. ${advice}`;
    return problem('interrupted', message);
  }

  private ofStatus(fault: Fault & { kind: 'status' }): Failure {
    const { status, body, location, retryAfterMs } = fault;
    const { target } = this;
    const said = `"${target.name}" answered ${this.briefly(fault)}.`;
    if (status < 400) {
      const message = `"${target.name}" redirects elsewhere${this.quote(location ?? '')}. Redirects are not followed, so that a key stays with its host. ${this.checkUrl()}`;
      return problem('setup', message);
    }
    // Gemini answers 400 to a bad key, and Cohere 498.
    if (
      status === 401 ||
      status === 498 ||
      /API[ _]key[ _](?:not valid|invalid)|valid API key/i.test(body) ||
      (status === 403 && (target.login ? BAD_LOGIN.test(body) : !this.key))
    ) {
      if (target.login && !this.key) return problem('key', `${said} Check the login. ${howToSetKey(target)}`);
      return problem('key', `${said} ${this.key ? 'Check the key.' : 'It needs a key.'} ${howToSetKey(target)}`);
    }
    const wait = retryAfterMs ? `Wait ${Math.ceil(retryAfterMs / 1000)} s` : 'Wait a little';
    const byStatus = new Map([
      [402, CHECK_ACCOUNT],
      [403, `Check what this ${target.login && !this.key ? 'login' : 'key'} is allowed to use.`],
      [404, this.checkUrl()],
      [405, this.checkUrl()],
      [407, "Check the proxy's user name and password."],
      [429, EMPTY_ACCOUNT.test(body) ? CHECK_ACCOUNT : `${wait}, then run again.`],
    ]);
    const isFilesFault = status < 500 || /Failed to parse|Jinja/.test(body);
    const otherwise = isFilesFault
      ? 'Check the file against this endpoint, mend it, and run again.'
      : `${wait}, then run again.`;
    const advice = (status === 429 ? undefined : adviceOn(body)) ?? byStatus.get(status) ?? otherwise;
    const lacksRoute = target.profile.fallback && (status === 404 || status === 405) && !/\bmodel\b/i.test(body);
    return { ...refusal(`${said} ${advice}`, body), ...(lacksRoute && { lacksRoute }) };
  }

  private unreachable({ code, reason }: Fault & { kind: 'network' }): Failure {
    const { name, baseUrl, profile } = this.target;
    const { origin, port, protocol } = new URL(baseUrl);
    const start = `Cannot reach "${name}" at ${origin}`;
    const say = (rest: string): Failure => problem('unreachable', start + rest);
    if (code === 'ECONNREFUSED') {
      const advice = profile.place === 'local' ? `Start ${profile.title}` : 'Check that the server is running';
      const refuser = /[^ ]+:\d+$/.exec(reason)?.[0];
      // With a proxy, a refused connection means that the proxy is down, and not the server.
      if (refuser && refuser.split(':').at(-1) !== (port || (protocol === 'https:' ? '443' : '80'))) {
        return say(`: the proxy at ${refuser} refused the connection. Check the proxy settings.`);
      }
      return say(`: the connection was refused. ${advice}, then run again.`);
    }
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
      return say(
        `${this.quote(reason)}. Trust its certificate authority: with NODE_EXTRA_CA_CERTS on the command line, or in the system's store for VS Code.`,
      );
    }
    return say(
      `${this.quote(code === 'ENOTFOUND' ? 'no such host was found' : reason)}. Check the address, the network and any proxy.`,
    );
  }

  private checkUrl(): string {
    const { cloud, baseUrl = '' } = this.target.profile;
    if (cloud) return "Check the model's name, the region and the base URL.";
    const ending = /\/v\d.*/.exec(baseUrl)?.[0] ?? '/v1';
    return `Check the base URL, which usually ends in ${ending}.`;
  }

  /** One line that is safe on a terminal, after a colon. */
  private quote(text: string): string {
    const masked = maskOf([...secretsOf(this.target, this.key), ...this.otherSecrets], 'error').text(text).value;
    const line = masked
      .slice(0, MAX_REASON)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .replace(/\.$/, '');
    return line && `: ${line}${masked.length > MAX_REASON ? '…' : ''}`;
  }
}

function refusal(message: string, serverSaid: string): Failure {
  return { ...problem('refused', message), ...(BAD_CALL.test(serverSaid) && { byModel: true }) };
}

function adviceOn(reason: string): string | undefined {
  return ADVICE.find(([pattern]) => pattern.test(reason))?.[1];
}
