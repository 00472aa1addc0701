// Recorded responses of real providers, replayed through the endpoint code and cut at arbitrary bytes.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { parseTags } from '../../src/citations/tags';
import { toPlain } from '../../src/json/value';
import { replaying, requestFor, send } from '../endpoints/support';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';
import { sharedData } from '../support/cli';

const WIRE = path.join(sharedData, 'wire');

/** The outcome of the whole body, after checking that no way of cutting it gives another. */
async function replay(endpoint, file, body, status) {
  const outcome = async (cuts) => {
    const { reply, failure, shown } = await send(endpoint, file, replaying(body, cuts, status));
    return { reply, failure, shown: shown('reasoning') + shown('plan') + shown('content') };
  };
  const whole = await outcome([]);
  const everyByte = Array.from(Buffer.from(body).keys());
  const cuttings = fc.sample(fc.array(fc.nat(), { maxLength: 100, size: 'max' }), { seed: 1, numRuns: 20 });
  for (const cuts of [everyByte, ...cuttings]) expect(await outcome(cuts)).toEqual(whole);
  if (whole.reply) {
    const { reasoning, plan, content } = whole.reply;
    expect(whole.shown).toBe([reasoning, plan, content].map((text) => parseTags(text).text).join(''));
  }
  return whole;
}

describe('Cohere', () => {
  const exchanges = readdirSync(path.join(WIRE, 'cohere'), { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const { interactions } = JSON.parse(readFileSync(path.join(WIRE, 'cohere', name), 'utf8'));
      return interactions.map((exchange, i) => ({ ...exchange, title: `${name} #${i}` }));
    });
  const endsInError = ({ body }) => body.includes('"finish_reason":"ERROR"');
  const accepted = exchanges.filter((exchange) => exchange.status === 200 && !endsInError(exchange));

  /** What the body says, read as plainly as possible and with none of our code. */
  function said(body) {
    const events =
      body.startsWith('event:') && body.match(/(?<=^data: )\{.*/gm).map((line) => JSON.parse(line).delta ?? {});
    const parts = events || [JSON.parse(body)];
    const all = (key) => parts.flatMap(({ message }) => message?.[key] ?? []);
    const calls = [];
    for (const { id, function: more } of all('tool_calls')) {
      if (id) calls.push({ id, name: more.name, arguments: '' });
      calls.at(-1).arguments += more.arguments;
    }
    const { tokens } = parts.at(-1).usage;
    return {
      text: all('content')
        .map(({ text }) => text)
        .join(''),
      citations: all('citations'),
      reply: {
        reasoning: all('content')
          .map(({ thinking }) => thinking)
          .join(''),
        plan: all('tool_plan').join(''),
        calls,
        finish: { COMPLETE: 'stop', TOOL_CALL: 'tool_calls', MAX_TOKENS: 'length' }[parts.at(-1).finish_reason],
        usage: { inputTokens: tokens.input_tokens, outputTokens: tokens.output_tokens },
      },
    };
  }

  test('the recordings are there, with their citations', () => {
    expect(accepted.length).toBeGreaterThan(50);
    expect(accepted.flatMap(({ body }) => said(body).citations).length).toBeGreaterThanOrEqual(27);
  });

  test.each(accepted)('$title', async ({ request, body }) => {
    const { reply } = await replay('cohere', request, body, 200);
    const expected = said(body);
    expect(reply).toMatchObject(expected.reply);
    expect(parseTags(reply.content).text).toBe(expected.text);

    const chat = chatOf({ ...request, messages: [...request.messages, assistant(reply.content)] });
    const citations = citationsOf(chat, chat.messages.slice(-1));
    expect(citations.map(({ text }) => text)).toEqual(expected.citations.map(({ text }) => text));
    citations.forEach(({ targets }, i) => {
      const { sources } = expected.citations[i];
      expect(targets.map(({ state }) => state)).toEqual(sources.map(() => 'ok'));
      // Cohere repeats each source's fields, which shows that ours is the item that it meant.
      targets.forEach(({ source }, j) => {
        const theirs = sources[j].document ?? sources[j].tool_output;
        const ours = toPlain(source.value);
        if (typeof ours === 'string') expect(Object.values(theirs)).toContain(ours);
        else if (theirs.content) expect(JSON.parse(theirs.content)).toEqual(ours);
        else for (const [key, value] of Object.entries(ours)) expect(theirs[key]).toBe(String(value));
      });
    });

    // A request that Cohere accepted is a valid file, and loses nothing on its way back.
    const { json, notes } = requestFor('cohere', request);
    expect(notes).toEqual([]);
    expect(Object.keys(json).sort()).toEqual(
      Object.keys(request)
        .filter((key) => request[key]?.length !== 0)
        .sort(),
    );
  });

  test.each(exchanges.filter(endsInError))('$title', async ({ request, body }) => {
    const { failure, shown } = await replay('cohere', request, body, 200);
    expect(failure.message).toMatch(/invalid tool generation.*the file is not at fault/);
    expect(shown).toMatch(/^I will /);
  });

  test.each(exchanges.filter(({ status }) => status !== 200))('$title', async ({ body, status }) => {
    const { failure } = await replay('cohere', [user('Q')], body, status);
    expect(failure.kind).toBe(status === 401 ? 'key' : 'refused');
    expect(failure.message).toContain(JSON.parse(body).message.slice(0, 24));
    expect(failure.message).toContain(status === 401 ? 'CHATFILE_API_KEY' : 'Shorten the chat');
  });
});

describe('the others', () => {
  const BERLIN = '{"latitude": "52.5200", "longitude": "13.4050"}';
  const CITY = '{"location": "San Francisco"}';
  const like = (pattern) => expect.stringMatching(pattern);
  const replies = (inputTokens, outputTokens, more) => ({
    reply: { usage: inputTokens && { inputTokens, outputTokens }, ...more },
  });
  const says = (content, more) => ({ content, calls: [], finish: 'stop', ...more });
  const calls = (...list) => ({
    content: '',
    finish: 'tool_calls',
    calls: list.map(([id, name, args]) => ({ id, name, arguments: args })),
  });
  const fails = (status, kind, message) => ({ status, failure: { ok: false, kind, message: like(message) } });

  const EXPECTED = {
    'anthropic-citations.sse': replies(
      672,
      39,
      says(like(/^<co>The Ruby .* in 1993\.<\/co: 0:\[0\]>$/), { model: 'claude-haiku-4-5-20251001' }),
    ),
    'anthropic-tool-call.sse': replies(633, 75, calls(['toolu_01MKSN7NHsBVKr7Jvw5pqCQq', 'weather', BERLIN])),
    'anthropic-tool-no-args.sse': replies(
      579,
      41,
      calls(['toolu_01EcJNDtgucTvxugUxuGcJmF', 'best_language_to_learn', '']),
    ),
    'compat-first-index-is-1.sse': replies(undefined, undefined, {
      ...calls(['toolu_sanitized', 'read_file', '{"path": "a.txt"}']),
      content: 'Reading it.',
    }),
    // Its `completion_tokens` of 12 leaves out the thinking that its total of 109 includes.
    'gemini-empty-call-id.json': replies(35, 74, {
      ...calls([undefined, 'get_current_time', '{}']),
      signatures: expect.any(Map),
    }),
    'groq-error-mid-stream.sse': {
      ...fails(200, 'refused', /missing properties: 'name'/),
      shown: like(/^We need to call/),
    },
    'llamacpp-call-cut-by-length.sse': replies(165, 20, {
      ...calls(['call_REDACTED_1', 'record', '{"note": "The']),
      finish: 'length',
    }),
    'llamacpp-mistral-small-3.2-call.sse': replies(664, 18, calls(['call_REDACTED_1', 'subtract', '{"x": 2, "y": 5}'])),
    'llamacpp-template-error.json': fails(
      400,
      'refused',
      /HTTP 400: the model's template says: Tool call IDs should be/,
    ),
    'mistral-answer-after-tool.sse': replies(
      222,
      43,
      says(like(/^The current weather .* \*\*15°C\*\* .* km\/h\*\*\.$/)),
    ),
    'mistral-call-cut-by-length.sse': replies(137, 16, {
      ...calls(['call_REDACTED_1', 'file_report', like(/uploader$/)]),
      finish: 'length',
    }),
    'mistral-call-no-index-no-type.sse': replies(124, 22, calls(['gSIMJiOkT', 'weather', CITY])),
    'mistral-error-400-model.json': fails(400, 'refused', /Invalid model: definitely-not-a-model\. Name a model/),
    'mistral-error-401.json': fails(401, 'key', /Invalid API Key/),
    'mistral-incremental-call.sse': replies(
      171,
      14,
      calls(['chatcmpl-tool-9f149c74c42f265b', 'webSearchTool', '{"query": "current Berlin weather"}']),
    ),
    'mistral-parallel-calls.json': replies(
      227,
      36,
      calls(['wyFNfgjhN', 'weather', BERLIN], ['5K7IOShCC', 'best_language_to_learn', '{}']),
    ),
    'mistral-parallel-calls.sse': replies(
      160,
      19,
      calls(['call_REDACTED_1', 'alpha', '{"value": "red"}'], ['call_REDACTED_2', 'beta', '{"value": "blue"}']),
    ),
    'mistral-references.json': replies(
      706,
      96,
      says(like(/^The 2024 [^<]* 1945\. <co>The award [^<]* Norway<\/co: 0:\[0\]> \.$/)),
    ),
    'mistral-thinking.sse': replies(31, 66, says('144', { reasoning: like(/^The user is asking[^]{152}144\.$/) })),
    'mistral-tool-call.sse': replies(159, 28, calls(['g6fVbXS8K', 'weather', BERLIN])),
    'ollama-reasoning-tool-call.sse': replies(195, 140, {
      ...calls(['call_blqyt530', 'weather', BERLIN.replaceAll(' ', '')]),
      reasoning: like(/^Okay[^]{435}$/),
    }),
    'openai-parallel-calls.sse': replies(
      364,
      40,
      calls(
        ['call_3rqTYrA6H21AYUaRGP4F66oq', 'get_country', '{}'],
        ['call_Xw9XMKBJU48kAAd78WgIswDx', 'get_product_name', '{}'],
      ),
    ),
    'openrouter-error-in-chunk.sse': {
      ...fails(200, 'refused', /Token limit reached/),
      shown: 'We need to respond to a greeting. The user',
    },
    'qwen-empty-id-fragments.sse': replies(295, 22, calls(['call_eee11723464a4b9eb8cee71d', 'weather', CITY])),
    'vllm-style-tool-call.json': replies(167, 37, {
      ...calls(['chatcmpl-tool-bbb91941bf76335c', 'get_weather', '{"city": "Paris"}']),
      reasoning: like(/^The user wants/),
    }),
  };

  test('every recording has its expected values', () => {
    const names = readdirSync(path.join(WIRE, 'others')).filter((name) => /\.(?:sse|json)$/.test(name));
    expect(names.sort()).toEqual(Object.keys(EXPECTED));
  });

  test.each(Object.entries(EXPECTED))('%s', async (name, { status = 200, ...expected }) => {
    const endpoint = /^(?:anthropic|gemini|llamacpp|mistral|openrouter|vllm)/.exec(name)?.[0] ?? 'openai';
    const searched = [user('Q'), calling(call('a', 'search')), result('a', '{"0": {"title": "Prize"}}')];
    const file =
      endpoint === 'anthropic' ? { messages: [user('Q')], documents: ['Facts'], enable_citations: true } : searched;
    expect(await replay(endpoint, file, readFileSync(path.join(WIRE, 'others', name)), status)).toMatchObject(expected);
  });
});
