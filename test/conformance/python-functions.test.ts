import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { checkStop, eventually, cannotStart, failure, toolbox } from '../handlers/support';
import { pythonWith } from '../support/cache';

function python(source, { files = {}, file = 'tools.py', ...options } = {}) {
  const declared = [...source.matchAll(/^(?:async )?def (\w+)/gm)].map(([, name]) => name);
  return toolbox({ '*': { function: file } }, { files: { [file]: source, ...files }, declared, ...options });
}

test('arguments are keywords, and numbers and key order survive', async () => {
  const { runExactly, run } = python('def echo(**given): return given\ndef add(a, b=2): return a + b');
  const args = '{"2":12345678901234567890,"1":1.0,"__proto__":["中文😀\\ud800",null,true]}';
  expect(await runExactly('echo', args)).toBe(args);
  expect(await run('add', { a: 1 })).toBe(3);
  expect(await run('add', { c: 1 })).toEqual(failure("unexpected keyword argument 'c'"));
});

test('* names a dict of callables, and a string stays a string', async () => {
  const source = `import functools, json
def status(rows, transaction_id): return json.dumps({"status": rows[transaction_id]})
names_to_functions = {"payment_status": functools.partial(status, rows={"T1": "Paid"})}
if __name__ == "__main__": raise SystemExit("must not run")`;
  const options = { files: { 'tools.py': source }, declared: ['payment_status', 'other'] };
  const { run } = toolbox({ '*': { function: 'tools.py#names_to_functions' } }, options);
  expect(await run('payment_status', { transaction_id: 'T1' })).toBe('{"status": "Paid"}');
  expect(await run('other')).toEqual(cannotStart('no entry for "other"'));
});

test("the standard library's values become JSON", async () => {
  const { runExactly, run } = python(`import dataclasses, datetime, decimal, enum, pathlib, sqlite3
@dataclasses.dataclass
class Point:
    x: int
class Colour(enum.Enum):
    RED = "red"
db = sqlite3.connect(":memory:")
db.row_factory = sqlite3.Row
def values():
    return [Point(1), Colour.RED, datetime.date(2026, 5, 1), decimal.Decimal("1.50"), {1: (2,), None: {3}},
            float("nan"), pathlib.Path("a"), (n for n in [1]), db.execute("select 1 as n")]
def odd(): return object()`);
  expect(await runExactly('values')).toBe(
    '[{"x":1},"red","2026-05-01",1.50,{"1":[2],"null":[3]},null,"a",[1],[{"n":1}]]',
  );
  expect(await run('odd')).toEqual(failure('The function ran, but'));
});

test("the active environment's pandas values become JSON", async () => {
  const env = { VIRTUAL_ENV: path.dirname(path.dirname(await pythonWith('pandas'))) };
  const source = `import pandas as pd
frame = pd.DataFrame({"id": ["a", "b"], "n": [1, 2], "x": [1.5, None]})
def values(): return [frame, frame.n.sum(), frame.x.values, frame.set_index("id")[["n"]], pd.NaT]`;
  expect(await python(source, { env }).runExactly('values')).toBe(
    '[[{"id":"a","n":1,"x":1.5},{"id":"b","n":2,"x":null}],3,[1.5,null],[{"id":"a","n":1},{"id":"b","n":2}],null]',
  );
});

test("the workspace's virtual environment is used, and shown for approval", async () => {
  const { run, find, folder } = python('import sys\ndef prefix(): return sys.prefix');
  await execa('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: folder });
  expect((await find('prefix')).permission.details.join()).toContain(`Interpreter: ${path.join(folder, '.venv')}`);
  expect(await run('prefix')).toBe(path.join(folder, '.venv'));
});

test('async functions share one loop in a warm process', async () => {
  const { run } = python(`import asyncio
loops = []
async def f():
    await asyncio.sleep(0)
    loops.append(asyncio.get_running_loop())
    return [len(loops), len(set(loops))]`);
  expect([await run('f'), await run('f')]).toEqual([
    [1, 1],
    [2, 1],
  ]);
});

test("prints, a child's too, go to the log, and input() does not eat a call", async () => {
  const { run, log } = python(`import os, subprocess, sys
print("loading 中文")
def f():
    subprocess.run([sys.executable, "-c", "print('child')"])
    return [sys.stdin.read(), [name for name in os.environ if name.endswith("API_KEY")]]`);
  expect(await run('f')).toEqual(['', []]);
  await eventually(() => expect(log).toEqual(['loading 中文', 'child']));
});

test.each([
  ['tools.py', 'from rates import RATE', { 'rates.py': 'RATE = 1' }, 'rates.py'],
  [
    'shop/tools.py',
    'from .rates import RATE',
    { 'shop/rates.py': 'RATE = 1', 'shop/__init__.py': '' },
    'shop/rates.py',
  ],
  ['json.py', 'RATE = 1', {}, 'json.py'],
  ['我的 工具.py', '\uFEFFRATE = 1\r', {}, '我的 工具.py'],
])('%s reloads when its code changes', async (file, head, files, changed) => {
  const source = `${head}\ndef f(): return RATE`;
  const { run, folder } = python(source, { file, files });
  expect(await run('f')).toBe(1);
  writeFileSync(path.join(folder, changed), (files[changed] ?? source).replace('1', '2'));
  expect(await run('f')).toBe(2);
  expect(readdirSync(folder, { recursive: true }).join()).not.toContain('__pycache__');
});

test.each([
  ['def f():\n    return {}["gone"]', failure("KeyError: 'gone'"), 2],
  ['import sys\ndef f():\n    sys.exit(4)', failure('SystemExit: 4'), 3],
  ['import no_such_package\ndef f(): pass', cannotStart('ModuleNotFoundError'), 1],
  ['\ndef f(:', cannotStart('SyntaxError'), 2],
])('a fault in %j is reported, and the log links to its line', async (source, outcome, line) => {
  const { run, log, folder } = python(source);
  expect(await run('f')).toEqual(outcome);
  expect(log.join('\n')).toContain(`File ${path.join(folder, 'tools.py')}:${line}`);
  expect(log.join('\n')).not.toContain('<string>');
});

test('Stop ends the whole tree', async () => {
  const { run, folder } = python(`import json, os, pathlib, subprocess, sys, time
def f():
    children = [subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=new) for new in (False, True)]
    pathlib.Path("pids").write_text(json.dumps([os.getpid()] + [child.pid for child in children]))
    time.sleep(60)`);
  await checkStop(run, folder);
});

test('an idle process ends in good order', async () => {
  const { run, folder, dispose } = python(
    'import atexit\natexit.register(lambda: open("bye", "w").close())\ndef f(): pass',
  );
  await run('f');
  await dispose();
  expect(existsSync(path.join(folder, 'bye'))).toBe(true);
});

test('a function is loaded again when a file that it read at import changes', async () => {
  const source = 'import pathlib\nn = int(pathlib.Path("n.txt").read_text())\ndef f(): return n';
  const { run, folder } = toolbox({ f: { function: 'a.py' } }, { files: { 'a.py': source, 'n.txt': '1' } });
  expect(await run('f')).toBe(1);
  writeFileSync(path.join(folder, 'n.txt'), '22');
  expect(await run('f')).toBe(22);
});
