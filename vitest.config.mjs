import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
/** Finding no credentials, the clouds' libraries would ask a metadata server. No test may reach one. */
const env = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };
const suite = (name, test) => ({ test: { name, include: [`test/${name}/**/*.test.ts`], env, ...test } });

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
      // These two download their oracles and models on first use.
      suite('conformance', { testTimeout: 10 * MINUTE, hookTimeout: 20 * MINUTE }),
      suite('live', { testTimeout: 10 * MINUTE, hookTimeout: 30 * MINUTE, fileParallelism: false }),
    ],
  },
});
