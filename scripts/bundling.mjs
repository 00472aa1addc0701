/** What every bundle of our Node code shares. */
export const nodeBundle = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's `main` is a UMD file whose requires cannot be bundled.
  mainFields: ['module', 'main'],
  loader: { '.py': 'text' },
  logLevel: 'warning',
};
