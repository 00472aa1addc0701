// strftime in the C locale, with the flags of GNU's library, for a local time with no zone.
import { unsupported } from '../fault';
import { replaceEach } from '../python/strings';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const SHORTHANDS = new Map(
  Object.entries({
    c: '%a %b %e %H:%M:%S %Y',
    D: '%m/%d/%y',
    x: '%m/%d/%y',
    F: '%Y-%m-%d',
    T: '%H:%M:%S',
    X: '%H:%M:%S',
    R: '%H:%M',
    r: '%I:%M:%S %p',
  }),
);

/** A word, or a number with its width and what pads it. */
type Field = string | [value: number, width: number, fill?: string];

function dayOfYear(date: Date): number {
  return (Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) - Date.UTC(date.getFullYear(), 0, 0)) / 864e5;
}

function fieldsOf(now: Date): Map<string, Field> {
  const [year, month, day, weekday, hour] = [
    now.getFullYear(),
    now.getMonth(),
    now.getDate(),
    now.getDay(),
    now.getHours(),
  ];
  const sinceMonday = (weekday + 6) % 7;
  // An ISO week belongs to the year of its Thursday.
  const thursday = new Date(year, month, day + 3 - sinceMonday);
  return new Map(
    Object.entries<Field>({
      Y: [year, 1],
      y: [year % 100, 2],
      C: [Math.floor(year / 100), 2],
      m: [month + 1, 2],
      B: MONTHS[month]!,
      b: MONTHS[month]!.slice(0, 3),
      h: MONTHS[month]!.slice(0, 3),
      d: [day, 2],
      e: [day, 2, ' '],
      j: [dayOfYear(now), 3],
      A: DAYS[weekday]!,
      a: DAYS[weekday]!.slice(0, 3),
      w: [weekday, 1],
      u: [sinceMonday + 1, 1],
      U: [Math.floor((dayOfYear(now) + 6 - weekday) / 7), 2],
      W: [Math.floor((dayOfYear(now) + 6 - sinceMonday) / 7), 2],
      V: [Math.ceil(dayOfYear(thursday) / 7), 2],
      G: [thursday.getFullYear(), 1],
      H: [hour, 2],
      k: [hour, 2, ' '],
      I: [hour % 12 || 12, 2],
      l: [hour % 12 || 12, 2, ' '],
      p: hour < 12 ? 'AM' : 'PM',
      P: hour < 12 ? 'am' : 'pm',
      M: [now.getMinutes(), 2],
      S: [now.getSeconds(), 2],
      f: [now.getMilliseconds() * 1000, 6],
      s: [Math.floor(now.getTime() / 1000), 1],
      z: '',
      Z: '',
      n: '\n',
      t: '\t',
      '%': '%',
    }),
  );
}

export function strftime(format: string, now: Date): string {
  const fields = fieldsOf(now);
  return replaceEach(format, /%[-_0^]?./gs, (directive) => {
    const [flag, letter] = [directive.slice(1, -1), directive.at(-1)!];
    const shorthand = SHORTHANDS.get(letter);
    const field = shorthand ? strftime(shorthand, now) : fields.get(letter);
    if (field === undefined || (flag && 'fP'.includes(letter))) unsupported(`The date format '${directive}'`);
    if (typeof field === 'string') return flag === '^' ? field.toUpperCase() : field;
    const [value, width, fill = '0'] = field;
    return String(value).padStart(flag === '-' ? 0 : width, flag === '_' ? ' ' : flag === '0' ? '0' : fill);
  });
}
