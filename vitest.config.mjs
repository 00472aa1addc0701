import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
/** Finding no credentials, the clouds' libraries would ask a metadata server. No test may reach one. */
const env = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };
/** A test that reads the reference data under another name then fails everywhere, and not only where the data is missing. */
const withoutReferenceData = { ...env, CHATFILE_SHARED: 'only-for-files-named-reference.test.ts' };
const suite = (name, test) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], env: withoutReferenceData, ...test },
});
const REFERENCE_TESTS = ['test/conformance/**/*.reference.test.ts'];
const SLOW = { testTimeout: 10 * MINUTE, hookTimeout: 20 * MINUTE };

export default defineConfig({
  test: {
    // Vitest would keep one core free, which on two cores doubles the time.
    maxWorkers: '100%',
    projects: [
      suite('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{conformance,live,editor}/**'],
        testTimeout: MINUTE,
      }),
      // These download their oracles and models on first use.
      suite('conformance', { ...SLOW, exclude: REFERENCE_TESTS }),
      suite('reference', { ...SLOW, include: REFERENCE_TESTS, env }),
      suite('live', { testTimeout: 10 * MINUTE, hookTimeout: 30 * MINUTE, fileParallelism: false }),
    ],
  },
});
