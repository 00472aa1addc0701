// Writes the files that are derived from the source. Runs before every build and type check.
export {};
