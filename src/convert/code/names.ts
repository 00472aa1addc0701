import type { Unknown } from './value';

/** What code calls the parts of a chat, also after machine translation. */
const NAMES = {
  messages: 'conversation msgs 信息 消息 对话',
  tools: '工具',
  documents: '文档 文件',
  model: '模型',
  tool_choice: '工具选择',
  enable_citations: '',
  temperature: '',
  max_tokens: '',
  response_format: '',
};

const KEYS = new Map(
  Object.entries(NAMES).flatMap(([key, others]) =>
    `${key} ${others}`
      .trim()
      .split(' ')
      .map((name) => [name, key] as const),
  ),
);

/** The key of a chat file that a variable or an argument stands for. */
export function chatKeyOf(name: string | Unknown): string | undefined {
  return typeof name === 'string' ? KEYS.get(name.toLowerCase()) : undefined;
}
