import { printedGroups } from '../../prompt/numbering';
import { FORMAT_TRAITS } from '../../prompt/output/formats';
import { calling, question, result } from '../examples';
import { setKey } from '../fixes';
import { promptFacts } from '../prompt-facts';
import type { FileRule } from '../types';

/** A minimal template with the fault: the documents take call number 0, and so does the first result. */
const MISNUMBERING = `<|START_ACTION|>{{ documents | tojson }}{% for m in messages %}{% if m.tool_calls %}
{"tool_call_id": "1", "tool_name": "{{ m.tool_calls[0].function.name }}"}{% elif m.role == 'tool' %}
"tool_call_id": "0",
 "results": { {{ m.content | tojson }}
 },
 "is_error": null{% else %}{{ m.content }}{% endif %}{% endfor %}`;

export const misnumberedResults: FileRule = {
  id: 'misnumbered-results',
  severity: 'warning',
  summary: "A Cohere template prints a result under another call's number.",
  explanation:
    "With documents and tool calls together, Cohere's Jinja templates number each result one too low, so the first " +
    'shares its number with the documents and citations are ambiguous. A repeated call id has the same effect. ' +
    "The built-in `command-a` numbers as Cohere's own renderer does.",
  example: {
    chat_template: MISNUMBERING,
    documents: [{ text: 'Open at 9.' }],
    messages: [question, calling(), result()],
  },
  async check(context) {
    const { prompt, loaded } = await promptFacts(context);
    if (!prompt || !loaded || !FORMAT_TRAITS[loaded.format].citesNatively || loaded.builtIn) return [];
    const fixes = context.chat.root.has('chat_template') ? [] : [setKey(['template'], 'command-a')];
    return printedGroups(context.chat, prompt).flatMap(({ call, label, callLabel = label }) => {
      if (!call?.result || label === callLabel) return [];
      const message =
        `The template ${loaded.label} prints this result as number "${label}", but its call as "${callLabel}", so ` +
        'citations may point at the wrong source. The built-in template command-a numbers them alike.';
      return { path: call.result.path, message, fixes };
    });
  },
};
