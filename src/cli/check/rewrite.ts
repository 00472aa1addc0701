import { access, constants, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { whyUnreadable } from '../../files/text-file';
import { UsageError } from '../exit';

/**
 * Replaces a file atomically with what `produce` writes, unless it gives false. A data set does not fit in memory,
 * which write-file-atomic would need.
 */
export async function rewrite(
  file: string,
  produce: (write: (text: string) => Promise<void>) => Promise<boolean>,
): Promise<void> {
  let draft: string | undefined;
  try {
    const target = await realpath(file);
    await access(target, constants.W_OK);
    const { mode } = await stat(target);
    const handle = await open(`${target}.${process.pid}.tmp`, 'wx');
    draft = `${target}.${process.pid}.tmp`;
    let isChanged;
    try {
      await handle.chmod(mode);
      isChanged = await produce((text) => handle.appendFile(text));
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (isChanged) await rename(draft, target);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall
      ? new UsageError(`Cannot write ${file}: ${whyUnreadable(error)}.`)
      : error;
  } finally {
    if (draft) await rm(draft, { force: true });
  }
}
