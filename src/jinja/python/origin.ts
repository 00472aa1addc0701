import type { Path } from '../../json/path';

/** A place in the variables. Most values are read and never printed, so the path is spelt out only on demand. */
export class Origin {
  private spelt: Path | undefined;

  private constructor(
    private readonly parent: Origin | undefined,
    private readonly step: string | number,
    private readonly depth: number,
    /** Set for the name of a member. */
    readonly key: true | undefined,
  ) {}

  static at(path: Path): Origin {
    return path.reduce((origin, step) => origin.member(step), new Origin(undefined, '', 0, undefined));
  }

  member(step: string | number, key?: true): Origin {
    return new Origin(this, step, this.depth + 1, key);
  }

  get path(): Path {
    if (this.spelt) return this.spelt;
    const path = new Array<string | number>(this.depth);
    if (this.parent) path[this.depth - 1] = this.step;
    for (let above = this.parent; above?.parent; above = above.parent) path[above.depth - 1] = above.step;
    return (this.spelt = path);
  }
}
