import { Converter, ReflectionKind } from "typedoc"
import manifest from "./package.json" with { type: "json" }

/** The `exports` of package.json that hold code, each with its source's path from `src`, less the extension. */
const entries = Object.entries(manifest.exports)
  .filter(([, target]) => target.default)
  .map(([path, target]) => ({
    specifier: path.replace(".", manifest.name),
    source: target.default.replace(/^\.\/dist\/|\.js$/g, ""),
  }))

/** Names each entry point as it is imported. TypeDoc would name it after its source. */
const importNames = ({ converter }) =>
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const entry of project.getChildrenByKind(ReflectionKind.Module)) {
      entry.name = entries.find(({ source }) => [entry.name, `${entry.name}/index`].includes(source)).specifier
    }
  })

export default {
  entryPoints: entries.map(({ source }) => `src/${source}.ts`),
  tsconfig: "tsconfig.build.json",
  out: "docs/reference",
  plugin: [importNames],
  readme: "none",
  includeVersion: true,
  excludeExternals: true,
  excludeInternal: true,
  disableSources: true,
  // `npm run typecheck` does that.
  skipErrorChecking: true,
  intentionallyNotExported: [
    "ApplyOutcome",
    "ContextOf",
    "DeleteOutcome",
    "ErrorOf",
    "JsonRecord",
    "KINDS",
    "ListedIn",
    "Needs",
    "OwnOptions",
    "ResolveError",
    "Review",
    "ServicesOf",
    "StatusOf",
    "Write",
  ],
  treatWarningsAsErrors: true,
}
