// A provider's own request, laid out as a chat file so that the rules for chats can read it. Unlike an import, a view
// mends nothing and remembers where each value is written.
import type { Path } from '../../json/path';
import type { Json, JsonObject } from '../../json/value';
import { Written } from './written';

/** A part of a view. What is `Written` is taken as it stands, and is left out if it does not exist. */
export type Layout = Written | Placed | string | boolean | undefined | Layout[] | { [key: string]: Layout };

/** A part of a view that has another form in the request, but one place there. */
export class Placed {
  constructor(
    readonly place: Written,
    readonly layout: Layout,
  ) {}
}

interface View {
  root: JsonObject;
  /** The path in the request of what is, or would be, at a path of `root`. */
  writtenPath(path: Path): Path;
}

/** Without `members`, all that lies below has the same path in the request as in the view. */
interface Origin {
  path: Path;
  members?: Map<string, Origin>;
}

export function viewOf(body: Written, layout: Layout): View {
  const [root, origin] = build(layout, body.path);
  return { root: root as JsonObject, writtenPath: (path) => follow(origin, path) };
}

function build(layout: Layout, path: Path): [Json | undefined, Origin] {
  if (layout instanceof Written) return [layout.value, { path: layout.path }];
  if (layout instanceof Placed)
    return layout.place.exists ? build(layout.layout, layout.place.path) : [undefined, { path }];
  if (typeof layout !== 'object') return [layout, { path }];
  const [values, members] = [new Map<string, Json>(), new Map<string, Origin>()];
  for (const [written, member] of Object.entries(layout)) {
    const [value, origin] = build(member, path);
    const key = Array.isArray(layout) ? String(values.size) : written;
    members.set(key, origin);
    if (value !== undefined) values.set(key, value);
  }
  return [Array.isArray(layout) ? [...values.values()] : values, { path, members }];
}

function follow(origin: Origin, path: Path): Path {
  const member = path.length > 0 ? origin.members?.get(String(path[0])) : undefined;
  return member ? follow(member, path.slice(1)) : [...origin.path, ...path];
}

/** One message of a view, while it is being put together. */
interface Turn {
  place: Written;
  role: 'system' | 'user' | 'assistant';
  parts: Layout[];
  calls: Layout[];
}

/** Collects the messages of a view. These APIs read several turns of the model's in a row as one. */
export class Transcript {
  private readonly entries: (Turn | Placed)[] = [];

  get messages(): Layout[] {
    return this.entries.map((entry) => {
      if (entry instanceof Placed) return entry;
      const { place, role, parts, calls } = entry;
      return new Placed(place, {
        role: place.get('role').as(role).or(place.as(role)),
        content: parts,
        tool_calls: calls,
      });
    });
  }

  addPart(place: Written, role: Turn['role'], part: Layout): void {
    this.turn(place, role).parts.push(part);
  }

  addCall(place: Written, call: Record<'id' | 'name' | 'arguments', Written>, more: Record<string, Layout> = {}): void {
    const { id, ...called } = call;
    this.turn(place, 'assistant').calls.push(new Placed(place, { id, function: called, ...more }));
  }

  addResult(place: Written, keys: Record<string, Layout>): void {
    this.entries.push(new Placed(place, { role: place.as('tool'), ...keys }));
  }

  private turn(place: Written, role: Turn['role']): Turn {
    const last = this.entries.at(-1);
    if (last && !(last instanceof Placed) && last.role === role) return last;
    const turn = { place, role, parts: [], calls: [] };
    this.entries.push(turn);
    return turn;
  }
}

export function textPart(text: Written): Layout {
  return new Placed(text, { type: 'text', text });
}

/** An image or a file, given by its URL or by its media type and its bytes in base64. */
export function mediaPart(place: Written, isImage: boolean, url: Written, type: Written, data: Written): Layout {
  const source = url.exists ? { type: 'url', url } : { type: 'base64', media_type: type, data };
  return new Placed(place, { type: isImage ? 'image' : 'document', source });
}

/** `keys` gives `parameters`, and whatever else the API's tools have. */
export function functionTool(place: Written, keys: Record<string, Layout>): Layout {
  const definition = { name: place.get('name'), description: place.get('description'), ...keys };
  return new Placed(place, { type: 'function', function: definition });
}

export function schemaFormat(place: Written, schema: Written, strict: Layout): Layout {
  return schema.exists
    ? new Placed(place, { type: 'json_schema', json_schema: { name: 'answer', schema, strict } })
    : undefined;
}

export function namedTool(name: Written): Layout {
  return new Placed(name, { type: 'function', function: { name } });
}
