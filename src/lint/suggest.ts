import { distance } from 'fastest-levenshtein';

/** Words that other formats, and machine translation, put in place of ours. */
const SYNONYMS: Record<string, string> = {
  messages: 'msgs history 消息',
  role: 'from speaker 角色',
  content: 'text value 内容',
  user: 'human prompt input question 用户',
  assistant: 'ai bot gpt model chatbot 助手 助理',
  system: '系统',
  tool: 'function observation ipython 工具',
  tools: 'functions 工具',
  tool_choice: 'functioncall',
  tool_call_id: 'callid tooluseid toolid',
  function: '功能 函数',
  name: 'toolname 名称 名字',
  description: 'desc 描述 说明',
  parameters: 'inputschema params schema arguments 参数',
  arguments: 'args input params parameters 参数',
  max_tokens: 'maxnewtokens maxoutputtokens numpredict',
  type: '类型',
  properties: 'props fields 属性 财产 特性',
  required: 'mandatory 必需 必填 必须',
  enum: 'choices options 枚举',
  items: '项目',
  default: '默认 默认值',
  minimum: 'min',
  maximum: 'max',
  pattern: 'regex',
  auto: '自动',
  none: '无',
  any: '任意 任何',
  warning: 'warn',
};

const STANDS_FOR = new Map(Object.entries(SYNONYMS).map(([word, others]) => [word, others.split(' ')]));

// These two limits keep the time linear for a file that is full of mistakes.
const MAX_WORD = 100;
const MAX_CANDIDATES = 300;

/** The candidate that a word was probably meant to be, if one is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD) return undefined;
  const written = bare(word);
  let best: string | undefined;
  let least = written.length < 3 ? 1 : written.length < 6 ? 2 : 3;
  let tried = 0;
  for (const candidate of candidates) {
    if (++tried > MAX_CANDIDATES) break;
    const known = bare(candidate);
    if (known === written || STANDS_FOR.get(candidate)?.includes(written)) return candidate;
    if (known.length < 4 || Math.abs(known.length - written.length) >= least) continue;
    const edits = distance(written, known);
    const cost = edits === 2 && sorted(written) === sorted(known) ? 1 : edits;
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

function bare(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_$-]/g, '');
}

/** Two swapped letters count as one edit. */
function sorted(word: string): string {
  return [...word].sort().join('');
}
