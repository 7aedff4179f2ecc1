// Portable code imports `yaml` from here. Its build for Node loads `node:process` and reads the environment, for which
// Deno wants a permission. So tsup.config.ts puts the library's portable build in this file's place.
export { Composer, CST, isAlias, isMap, isScalar, isSeq, Lexer, Parser } from "yaml"
