import Mocha from 'mocha';

/** Whether every test passed. A run of no tests, or one that skips any, has not. */
export async function runMocha(files, options) {
  const flags = JSON.parse(process.env.CHATFILE_TEST_MOCHA ?? '{}');
  const mocha = new Mocha({ failZero: true, forbidPending: true, slow: 4000, ...options, ...flags });
  for (const file of files) mocha.addFile(file);
  await mocha.loadFilesAsync();
  return new Promise((resolve) => mocha.run((failures) => resolve(failures === 0)));
}
