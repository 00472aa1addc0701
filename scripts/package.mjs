// Writes chatfile.vsix from a built dist/. .vscodeignore lists what goes in.
import { execa } from 'execa';

// There is no public repository for the README's relative links to be rewritten to.
const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links'];
// What vsce prints is a tree of every file, so it is shown only on failure.
await execa('vsce', ['package', ...flags, '--out', 'chatfile.vsix'], { preferLocal: true, stdin: 'ignore' });
console.log('Wrote chatfile.vsix.');
