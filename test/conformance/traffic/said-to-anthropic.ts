import { answered, called, list, spoken, type Saying } from './said';

/** Chatfile sends a request's text documents first, wherever they stood, so they are listed first here too. */
export function saidToAnthropic({ system, messages }): Saying[] {
  const blocks = messages.flatMap(({ role, content }) =>
    (Array.isArray(content) ? content : [{ type: 'text', text: content }]).map((block) => ({ role, block })),
  );
  const isDocument = ({ block }) => block.type === 'document' && block.source.type === 'text';
  return [
    ...spoken('system', system),
    ...blocks.filter(isDocument).map(({ block }) => ['document', block.title ?? '', documentText(block)]),
    ...blocks.filter((one) => !isDocument(one)).flatMap(({ role, block }) => saidInBlock(role, block)),
  ];
}

/** Our documents spell out their fields. */
const documentText = ({ source }) => source.data.replace(/^title: .*\n(?:context: .*\n)?text: /, '');

function saidInBlock(role, block): Saying[] {
  const mark: Saying[] = block.cache_control ? [['cache mark']] : [];
  if (block.type === 'tool_use') return [called(block.name, block.input), ...mark];
  if (block.type === 'tool_result') {
    const others = list(block.content).filter(({ type }) => type !== 'text');
    return [
      answered(block.content),
      ...others.map((part) => ['block', part]),
      ['failed', block.is_error ?? false],
      ...mark,
    ];
  }
  if (block.type.endsWith('thinking')) return [['signature', block.signature ?? block.data]];
  if (block.type === 'text') return [...spoken(role, [block]), ...mark];
  // Clients differ in whether they send back the optional keys of a block that Anthropic made.
  return [['block', Object.fromEntries(Object.entries(block).filter(([key]) => key !== 'caller'))]];
}
