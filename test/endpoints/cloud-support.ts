import { applyChange } from '../../src/chat/change';
import { openSource } from '../../src/convert/data-set';
import { changesForReply } from '../../src/endpoints/reply-changes';
import { printJson } from '../../src/json/print';
import { chatOf, tool, user } from '../support/chat';
import { replaying, send } from './support';

export const WEATHER = {
  messages: [{ role: 'system', content: 'Be brief.' }, user('Weather in Oslo?')],
  tools: [tool('weather', { city: { type: 'string' } })],
};

/** The file with the reply in these bytes added, as a run would leave it. The bytes arrive one at a time. */
export async function answered(endpoint, file, body) {
  const bytes = Buffer.from(body);
  const { reply, failure } = await send(endpoint, file, replaying(bytes, [...bytes.keys()]));
  if (failure) throw new Error(failure.message);
  const chat = chatOf(file);
  return JSON.parse(printJson(changesForReply(chat, reply).reduce(applyChange, chat).root));
}

/** What `convert` makes of bytes, a text or a value. */
export async function converted(source) {
  const isRaw = typeof source === 'string' || Buffer.isBuffer(source);
  const opened = await openSource({ bytes: Buffer.from(isRaw ? source : JSON.stringify(source)) });
  if (!opened.ok) throw new Error(opened.message);
  return { file: JSON.parse(printJson(opened.value.root)), notes: [...opened.value.notes] };
}

export const curl = (url, body) => `curl '${url}' -d '${JSON.stringify(body)}'`;
