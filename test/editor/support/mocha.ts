import Mocha from 'mocha';

/** Whether every test passed. A run of no tests, or one that skips any, has not. */
export async function runMocha(files, options) {
  const mocha = new Mocha({ failZero: true, forbidPending: true, slow: 4000, ...options });
  if (process.env.CHATFILE_TEST_GREP) mocha.fgrep(process.env.CHATFILE_TEST_GREP);
  for (const file of files) mocha.addFile(file);
  await mocha.loadFilesAsync();
  return new Promise((resolve) => mocha.run((failures) => resolve(failures === 0)));
}
