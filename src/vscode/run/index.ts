import type { Services } from '../services';

export function registerRun({ command, log }: Services): void {
  command('chatfile.showLog', () => log.show());
}
