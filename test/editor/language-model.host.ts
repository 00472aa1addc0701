import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { tool, user } from '../support/chat';
import { closeEditors, openChat, services, until } from './support/host';

const { LanguageModelTextPart: Text, LanguageModelToolCallPart: Call } = vscode;

describe("the endpoint for the editor's own models", () => {
  let requests;
  let script;
  let registration;

  before(async () => {
    const model = (id) => ({
      id,
      name: id,
      family: `${id}-family`,
      version: '1',
      maxInputTokens: 9999,
      maxOutputTokens: 999,
      capabilities: { toolCalling: true },
    });
    registration = vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [model('small'), model('large')],
      provideTokenCount: async () => 1,
      async provideLanguageModelChatResponse({ id }, messages, options, progress) {
        await script[requests.push({ id, messages, options }) - 1]((part) => progress.report(part));
      },
    });
  });
  after(() => registration.dispose());
  afterEach(closeEditors);

  async function start(chat, ...replies) {
    [requests, script] = [[], replies];
    const { runs } = await services();
    const document = await openChat({
      endpoint: 'vscode',
      model: 'scripted/large',
      messages: [user('Hello')],
      ...chat,
    });
    return { runs, document, outcome: runs.start(document, { quiet: true }) };
  }

  it('lists the models', async () => {
    const { endpoints } = await services();
    const { value: listed } = await endpoints.listModels(endpoints.named('vscode').value);
    assert.deepEqual(
      listed.filter((name) => name.startsWith('scripted/')),
      ['scripted/small', 'scripted/large'],
    );
  });

  it('runs a forced call and cites its result, with no key', async () => {
    const chat = {
      tools: [tool('status', { id: { type: 'string' } })],
      tool_choice: 'any',
      temperature: 0.5,
      extra_body: { mine: 1 },
      enable_citations: true,
      handlers: { status: { mock: [{ result: 'Paid' }] } },
    };
    const { document, outcome } = await start(
      chat,
      (say) => say(new Call('call-a', 'status', { id: 'T1' })),
      (say) => ['It is <co>Pa', 'id</co: 0:[0]>.'].forEach((text) => say(new Text(text))),
    );
    assert.deepEqual(await outcome, { status: 'answered' });
    const [, asked, , answer] = JSON.parse(document.getText()).messages;
    assert.deepEqual(asked.tool_calls[0].function, { name: 'status', arguments: { id: 'T1' } });
    assert.deepEqual([answer.content, answer.meta.model], ['It is <co>Paid</co: 0:[0]>.', 'scripted/large']);

    const { Required, Auto } = vscode.LanguageModelChatToolMode;
    assert.deepEqual(
      requests.map(({ id, options }) => [id, options.toolMode]),
      [
        ['large', Required],
        ['large', Auto],
      ],
    );
    assert.deepEqual(requests[0].options.tools[0].inputSchema, chat.tools[0].function.parameters);
    assert.deepEqual(requests[0].options.modelOptions, { temperature: 0.5, mine: 1 });
    const [sentCall, sentResult] = requests[1].messages.slice(-2).map(({ content }) => content[0]);
    assert.deepEqual([sentCall.callId, sentResult.callId], ['call-a', 'call-a']);
    assert.match(sentResult.content[0].value, /Paid/);
  });

  it('names the models when the one in the file is not there', async () => {
    const { failure } = await (await start({ model: 'huge' })).outcome;
    assert.match(failure.message, /no model named "huge".*scripted\/small/);
  });

  it("gives the provider's reason for a failure", async () => {
    const { outcome } = await start({ model: 'small-family' }, () => Promise.reject(new Error('Out of quota')));
    assert.match((await outcome).failure.message, /Out of quota/);
    assert.equal(requests[0].id, 'small');
  });

  it('stops although the provider goes on, and writes nothing', async () => {
    const { runs, document, outcome } = await start({}, (say) => new Promise(() => say(new Text('So far'))));
    await until(() => runs.stateOf(document.uri)?.partial?.content === 'So far');
    runs.stop(document.uri);
    assert.equal((await outcome).failure.kind, 'stopped');
    assert.equal(JSON.parse(document.getText()).messages.length, 1);
  });
});
