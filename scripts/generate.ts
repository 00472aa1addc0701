// Writes the files that are derived from the source. Runs before every build and type check.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { fileSchema } from '../src/chat/schema/file';
import { userSchema } from '../src/chat/schema/user-schema';

function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

// Compiling here spares each start the loading of ajv's compiler.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  inlineRefs: false,
  code: { source: true, esm: true },
});
const validator = ajv.compile(JSON.parse(JSON.stringify(fileSchema())));
write('src/chat/generated/validate-file.js', standaloneCode(ajv, validator));
write('src/chat/generated/validate-file.d.ts', "export const validate: import('ajv').ValidateFunction;\n");

const documented = JSON.stringify({ ...fileSchema(userSchema), allowComments: true, allowTrailingCommas: true });
write('src/chat/generated/file.schema.json', documented);
write('dist/schema/editor.schema.json', documented);
