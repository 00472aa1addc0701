// What a user would write without Chatfile: node ai-sdk.mjs FILE BASE_URL JOBS. It does not stream, which is faster.
import { readFileSync } from 'node:fs';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';

const [file, baseURL, jobs] = process.argv.slice(2);
const chat = JSON.parse(readFileSync(file, 'utf8'));
const model = createOpenAICompatible({ name: 'local', baseURL })(chat.model);
const { name, description, parameters } = chat.tools[0].function;
const execute = async ({ id }) => ({ status: id === 'T1001' ? 'Paid' : 'Unpaid' });
const tools = { [name]: tool({ description, inputSchema: jsonSchema(parameters), execute }) };

const queue = chat.cases.values();
async function work() {
  for (const { user, expect } of queue) {
    const { text, steps } = await generateText({ model, tools, prompt: user, stopWhen: stepCountIs(10) });
    const isRight =
      steps[0].toolCalls[0].input.id === expect.calls[0].arguments.id && text.includes(expect.contains[0]);
    if (!isRight) throw new Error(`Wrong answer to: ${user}`);
  }
}
await Promise.all(Array.from({ length: Number(jobs) }, work));
