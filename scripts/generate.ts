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
  // Counting code points would need a helper from ajv at run time, and the schema only asks for texts that are not empty.
  unicode: false,
  logger: false,
  code: { source: true, esm: true },
});

function writeValidator(name: string, schema: object): void {
  write(`src/chat/generated/${name}.js`, standaloneCode(ajv, ajv.compile(schema)));
  write(`src/chat/generated/${name}.d.ts`, "export const validate: import('ajv').ValidateFunction;\n");
}

const whole = JSON.parse(JSON.stringify(fileSchema()));
writeValidator('validate-file', whole);
// A test run checks only the parts that say what is tested, which is much less code to load.
const { expect, judge, case: testCase, handlers, userSchema: anySchema } = whole.definitions;
writeValidator('validate-test', {
  properties: { expect, judge, case: testCase },
  definitions: { expect, handlers, userSchema: anySchema },
});

const documented = JSON.stringify({ ...fileSchema(userSchema), allowComments: true, allowTrailingCommas: true });
write('src/chat/generated/file.schema.json', documented);
write('dist/schema/editor.schema.json', documented);
