import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { condaProgram } from './cache';
import { freePort, liveModel } from './live-model';

const example = (question, name, args, response, answer) => `<|im_start|>user
${question}<|im_end|>
<|im_start|>assistant
<tool_call>
{"name": "${name}", "arguments": ${args}}
</tool_call><|im_end|>
<|im_start|>user
Tool response: ${response}<|im_end|>
<|im_start|>assistant
${answer}<|im_end|>
`;

// Ollama reads Go templates, and cannot force a call, so a small model must be shown the form.
const TEMPLATE = `<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful assistant.{{ end }}{{ if .Tools }}

You can call these tools:
{{ range .Tools }}{{ . }}
{{ end }}Call a tool to look things up, then answer from its response.{{ end }}<|im_end|>
{{ if .Tools }}${example('Is it raining in Oslo?', 'get_weather', '{"city": "Oslo"}', '{"sky": "clear"}', 'No, the sky in Oslo is clear.')}${example('Where is parcel P77?', 'find_parcel', '{"parcel_id": "P77"}', '{"place": "Lyon"}', 'Parcel P77 is in Lyon.')}{{ end }}
{{- range $i, $_ := .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
Tool response: {{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}{{ if gt (len (slice $.Messages $i)) 1 }}<|im_end|>
{{ end }}{{ end }}{{ if and (ne .Role "assistant") (eq (len (slice $.Messages $i)) 1) }}<|im_start|>assistant
{{ end }}{{ end }}`;

/** Starts conda-forge's Ollama on a free loopback port, with the live model as `model`. Always await `stop`. */
export async function startLiveOllama() {
  const [{ name, gguf }, program, port] = await Promise.all([
    liveModel(),
    condaProgram('ollama=*=cpu*', 'ollama'),
    freePort(),
  ]);
  const home = mkdtempSync(path.join(tmpdir(), 'chatfile-ollama-'));
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: '1' };
  const ollama = (args) => execa(program, args, { env, extendEnv: false, reject: false });
  const server = ollama(['serve']);
  let exit;
  void server.then((result) => (exit = result));
  const stop = async () => {
    server.kill();
    await server;
    rmSync(home, { recursive: true, force: true });
  };
  while (!exit && (await ollama(['list'])).failed) await sleep(200);

  const model = 'chatfile-live';
  const modelfile = path.join(home, 'Modelfile');
  const threads = process.env.CHATFILE_LIVE_THREADS ?? '1';
  writeFileSync(modelfile, `FROM ${gguf}\nPARAMETER num_thread ${threads}\nTEMPLATE """${TEMPLATE}"""\n`);
  const { failed, stderr } = exit ?? (await ollama(['create', model, '--file', modelfile]));
  if (exit || failed) {
    await stop();
    throw new Error(`Ollama did not start:\n${stderr}`);
  }
  console.log(`Ollama is serving ${name}.`);
  return { name, model, baseUrl: `http://127.0.0.1:${port}/v1`, stop };
}
