import { execa, type Options } from 'execa';

const REPORTER = `data:text/javascript,process.on('exit',()=>console.error('usage',JSON.stringify(process.resourceUsage())))`;

export interface Usage {
  /** CPU time of all its threads, without that of the programs that it starts. */
  seconds: number;
  /** The most memory that it held. */
  MB: number;
}

/** Runs Node with these arguments. */
export async function usageOf(args: string[], exitCodes = [0], options: Options = {}): Promise<Usage> {
  const how = { ...options, stdout: 'ignore', reject: false } as const;
  const { exitCode, stderr, timedOut } = await execa(process.execPath, ['--import', REPORTER, ...args], how);
  if (timedOut) throw new Error('It did not end in time.');
  if (!exitCodes.includes(exitCode!)) throw new Error(`Exit status ${exitCode}: ${stderr.slice(-2000)}`);
  // Each thread reports as it ends, and the main one last.
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.slice(stderr.lastIndexOf('usage {') + 6));
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, MB: maxRSS / 1024 };
}

export const peakMemory = async (args: string[], exitCodes?: number[]): Promise<number> =>
  (await usageOf(args, exitCodes)).MB;
