// VS Code's language models have no wire format, so this is ours. It is what a recording of them holds.

/** Any other key is an option for the model. */
export type EditorRequest = {
  model?: string;
  messages: EditorMessage[];
  tools?: { name: string; description?: string; parameters?: object }[];
  tool_choice?: 'required';
  stream?: boolean;
};

export type EditorMessage<Input = object> = { role: 'user' | 'assistant'; content: EditorPart<Input>[] };

export type EditorPart<Input = object> =
  | { type: 'text'; text: string }
  /** `data` is base64. */
  | { type: 'image'; media_type: string; data: string }
  | { type: 'call'; id: string; name: string; input: Input }
  | { type: 'result'; id: string; text: string };

export type EditorEvent = (EditorPart & { type: 'text' | 'call' }) | { type: 'end'; model: string };
