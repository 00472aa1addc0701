// Loaded into the command line with --require. It counts each operation that changes a file, and makes one go wrong.
// DISK_FAULT is {fault, at, file, line, log}; with no fault, the operations' names are written to `log`.
const fs = process.getBuiltinModule('node:fs');

const { fault, at, file, line, log } = JSON.parse(process.env.DISK_FAULT);
const real = { ...fs };
const seen = [];
let isInside = false;

const OPERATIONS = ['write', 'writeFile', 'copyFile', 'fsync', 'ftruncate', 'rename', 'link'];

function errorOf(code, syscall) {
  return Object.assign(new Error(`${code}: injected, ${syscall}`), { code, syscall });
}

/** Gives the error that the operation is to fail with, if any. It may change `args`. */
function disturb(name, args) {
  const number = seen.push(name) - 1;
  if (fault === 'full disk' && number >= at && /write|copy|link/.test(name)) return errorOf('ENOSPC', name);
  if (number !== at) return undefined;
  if (fault === 'failed operation') return errorOf('EIO', name);
  if (fault === 'short write') {
    const [descriptor, data, offset, length] = args;
    if (typeof data === 'string') args[1] = data.slice(0, data.length >> 1);
    else args.splice(0, 4, descriptor, data, offset, Math.ceil(length / 2));
  }
  if (fault === 'other writer') real.appendFileSync(file, line);
  if (fault?.startsWith('SIG')) process.kill(process.pid, fault);
  return undefined;
}

function wrap(name, key, fail) {
  fs[key] = (...args) => {
    // Standard output is not a file of the user's, and neither is what this hook writes itself.
    if (isInside || args[0] === 1 || args[0] === 2) return real[key](...args);
    isInside = true;
    const error = disturb(name, args);
    isInside = false;
    return error ? fail(error, args) : real[key](...args);
  };
}

for (const name of OPERATIONS) {
  // The asynchronous `writeFile` is seen through the `write`s that it makes.
  if (name !== 'writeFile') wrap(name, name, (error, args) => process.nextTick(args.at(-1), error));
  wrap(name, `${name}Sync`, (error) => {
    throw error;
  });
}

if (log) {
  process.on('exit', () => {
    isInside = true;
    real.writeFileSync(log, JSON.stringify(seen));
  });
}
