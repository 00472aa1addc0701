import { Type } from '@sinclair/typebox';
import { FUNCTION_KEYS, FUNCTION_TYPE, KEYED_TOOL } from '../read';
import { amount, anything, choice, closed, count, either, flag, mapOf, object, orFile, ref, text } from './build';

const toolType = choice(['function'], 'Always "function".');

const definition = {
  name: text('What the model calls the tool. Letters, digits and "_" suit every provider.'),
  description: text('What the tool does and when to use it. The model chooses by this.'),
  parameters: ref('userSchema', 'A JSON Schema for the object of arguments.'),
  input_schema: ref('userSchema', 'Anthropic\'s spelling of "parameters".'),
  strict: flag('Has the provider hold calls to the schema, which must then keep to its strict subset.'),
  cache_control: object('Lets the provider cache the tools up to this one.'),
  defer_loading: flag("Hides the tool until the provider's tool search finds it."),
  input_examples: either(['array'], 'Examples of the arguments, for Anthropic.'),
  allowed_callers: either(['array'], 'For Anthropic: whether the model calls it directly, or from code that it runs.'),
  eager_input_streaming: flag('Has Anthropic stream the arguments without checking them first.'),
  return: anything('A schema for the result, as transformers writes it.'),
  annotations: object("An MCP server's hints about the tool."),
  _meta: object("An MCP server's own data."),
};

/** What `hostedKind` takes for a provider's own tool. */
const hostedTool = {
  not: { anyOf: [...FUNCTION_KEYS.map((key) => ({ required: [key] })), { required: ['name', 'parameters'] }] },
  anyOf: [
    { required: ['type'], properties: { type: { type: 'string', not: { pattern: FUNCTION_TYPE.source } } } },
    { minProperties: 1, maxProperties: 1, propertyNames: { pattern: KEYED_TOOL.source } },
  ],
};

const functionTool = {
  if: { required: ['name'], not: { required: ['function'] } },
  then: closed({ type: toolType, ...definition }),
  else: closed(
    {
      type: toolType,
      function: closed(definition, { required: ['name'], description: 'The definition of the tool.' }),
    },
    { required: ['function'] },
  ),
};

const tool = Type.Unsafe({
  type: 'object',
  description: "A function that the model may call, or a provider's own tool as its API spells it.",
  if: hostedTool,
  else: functionTool,
  defaultSnippets: [
    {
      label: 'tool',
      body: {
        type: 'function',
        function: { name: '$1', description: '$2', parameters: { type: 'object', properties: {}, required: [] } },
      },
    },
  ],
});

export const tools = orFile(
  Type.Array(orFile(tool, 'a .json file with one tool or several'), {
    description: 'The tools that the model may call, as your program sends them.',
  }),
  'a .json file with a list of tools',
);

export const toolChoice = either(
  ['string', 'object'],
  'Whether the model may ("auto"), must not ("none") or must ("any", "required") call a tool, or the one that it must call. A forced choice binds only the request after a user message.',
  {
    examples: ['auto', 'none', 'any', 'required'],
    properties: {
      type: text('"function".', ['function']),
      function: closed({ name: text('The tool to call.') }, { required: ['name'], description: 'The tool to call.' }),
    },
    defaultSnippets: [{ label: 'a named tool', body: { type: 'function', function: { name: '$1' } } }],
  },
);

const program = (description: string): ReturnType<typeof either> =>
  Type.Array(Type.String(), { description, minItems: 1 });
const headers = mapOf(Type.String(), 'Headers to send. Write a secret as ${env:NAME}.');

const mockEntry = closed(
  {
    when: object('Arguments that the call must have. Without it, the entry matches every call.'),
    result: anything('What the tool returns.'),
  },
  { required: ['result'] },
);

const handler = closed(
  {
    mock: Type.Array(mockEntry, {
      description: 'Fixed results. The first entry whose "when" is a subset of the arguments is used.',
    }),
    table: text('A CSV, TSV or JSON file. The result is the rows whose columns equal the arguments.'),
    select: Type.Array(Type.String(), { description: 'For "table": the columns to return.' }),
    where: mapOf(
      Type.String(),
      'For "table": column to argument. Without it, an argument matches the column of its name.',
    ),
    search: text('A folder. The result is its best chunks for the "query" argument.'),
    top: count('For "search": how many chunks to return.'),
    encoding: text(
      'For "table" and "search": the encoding of files that are not UTF-8, such as "windows-1252" or "gbk".',
    ),
    function: text('A Python function, or a JavaScript or TypeScript export, as "tools.py#name". Needs approval.'),
    command: program(
      'A program and its arguments, run with no shell. It reads JSON on stdin and writes the result to stdout. Needs approval.',
    ),
    http: closed(
      {
        url: text('The address. {name} stands for an argument.'),
        method: text('GET unless given.', ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
        headers,
      },
      { required: ['url'], description: 'An HTTP request, whose response body is the result. Needs approval.' },
    ),
    mcp: closed(
      {
        command: program('The program and arguments that start the server.'),
        cwd: text('The folder to start it in.'),
        env: mapOf(Type.String(), 'Variables for the server. Write a secret as ${env:NAME}.'),
        url: text('The address of a running server.'),
        headers,
        oauth: closed(
          {
            client_id: text('For a server that does not register clients by itself.'),
            client_secret: text("The client's secret. Write it as ${env:NAME}."),
            scope: text('The rights to ask for, with spaces between them.'),
            grant: choice(['authorization_code', 'client_credentials'], '"client_credentials" needs no browser.'),
            redirect_uri: text('The address that the client was registered with, on this machine.'),
          },
          { description: 'How to sign in. Most servers need none of this.' },
        ),
      },
      { description: 'An MCP server, whose tool of the same name is called. Needs approval.' },
    ),
    cwd: text('For "function" and "command": the folder to start in. Without it, this file\'s is used.'),
    timeout_ms: amount('How long a call may take, in milliseconds. 30000 unless given.', 1),
  },
  { description: 'What runs the tool: one of mock, table, search, function, command, http and mcp.' },
);

export const handlers = mapOf(
  handler,
  'What runs each tool, by its name; "*" serves every other declared tool. Paths are relative to this file.',
);
