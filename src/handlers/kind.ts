import type { SearchFolder } from '../documents/search';
import type { Fetch } from '../http/types';
import type { Json, JsonObject } from '../json/value';
import type { PathScope } from '../trust/paths';
import type { Secret } from '../trust/secrets';
import type { Permission } from '../trust/types';

export interface HandlerSetup {
  scope: PathScope;
  /** Every endpoint's key variable. No child sees them, and `${env:…}` refuses them. */
  keyVariables: readonly string[];
  fetch: Fetch;
  /** Gets what handlers print and their tracebacks, a line at a time, with secrets masked. */
  log: (source: string, line: string) => void;
  /** Without it, no user can sign in to an MCP server. */
  logins?: Logins;
  /** The Python interpreter that the user has chosen, if any. */
  python?: () => Promise<string | undefined>;
  /** Searches on another thread. By default, the search runs on this one. */
  search?: SearchFolder;
  /** By default, our own. */
  env?: NodeJS.ProcessEnv;
  /** Where the `*.entry.js` bundles are. By default, beside this code. */
  bundleFolder?: string;
}

/** Where the editor or the command line keeps MCP servers' tokens, and how it brings the user to sign in. */
export interface Logins {
  find(server: string): Promise<string | undefined>;
  store(server: string, credentials: string): Promise<void>;
  /** Throws if nobody can be asked, or the user declines. Its message goes after "Signing in failed:". */
  openPage(page: URL, host: string): Promise<void>;
}

/** What the kinds of handler share for as long as their `Handlers` lives. */
export interface HandlerContext extends HandlerSetup {
  /** Without the key variables. */
  env: NodeJS.ProcessEnv;
  /** From now on, masks this in whatever a handler returns or prints. */
  addSecret(secret: Secret): void;
  /** Makes a thing once for each key, such as a warm process. Its `dispose`, if it has one, is called at the end. */
  keep<Thing extends object>(key: string, make: () => Thing): Thing;
}

/** One entry of `handlers`, as it applies to one tool. */
export interface Definition {
  /** The tool's name, or `*`. */
  key: string;
  tool: string;
  spec: JsonObject;
  /** For a test's `function`, which takes the transcript as one argument rather than by keywords. */
  takesOneArgument?: boolean;
}

/** The handler's program, file or table could not be opened, so the call had no effect. */
export class CannotStart extends Error {}

/** The tool failed, and said more about it than a message holds. */
export class ToolCrash extends Error {
  constructor(readonly result: Json) {
    super();
  }
}

/**
 * Reads a definition and runs nothing. If it throws, the handler cannot start. If `run` throws anything but
 * `CannotStart`, the tool has crashed. An error that is part of the tool's work, such as "no such row", is returned.
 */
export type Prepare = (definition: Definition, context: HandlerContext) => Prepared | Promise<Prepared>;

export interface Prepared {
  permission?: Permission | undefined;
  run(args: JsonObject, call: RunningCall): Json | Promise<Json>;
}

export interface RunningCall {
  /** Aborted by Stop and by the timeout. */
  signal: AbortSignal;
  /** Waits for a turn. The timeout starts afresh afterwards. */
  queued<Value>(turn: Promise<Value>): Promise<Value>;
}
