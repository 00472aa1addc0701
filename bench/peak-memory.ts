import { execa } from 'execa';

const REPORTER = `data:text/javascript,process.on('exit',()=>console.error('maxRSS',process.resourceUsage().maxRSS))`;

/** Runs Node with these arguments, and gives the most memory that it held, in MB. */
export async function peakMemory(args: string[], exitCodes = [0]): Promise<number> {
  const result = await execa(process.execPath, ['--import', REPORTER, ...args], { stdout: 'ignore', reject: false });
  if (!exitCodes.includes(result.exitCode!)) throw new Error(result.stderr.slice(-2000));
  return Number(/maxRSS (\d+)/.exec(result.stderr)![1]) / 1024;
}
