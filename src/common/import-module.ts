/** A real `import()` of a module outside our bundle. The build would turn a written one into `require()`. */
// eslint-disable-next-line @typescript-eslint/no-implied-eval
export const importModule = new Function('url', 'return import(url)') as <Module>(url: string) => Promise<Module>;
