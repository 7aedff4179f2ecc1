import { Converter, ReflectionKind } from "typedoc"
import manifest from "./package.json" with { type: "json" }

/** Names each entry point as it is imported. TypeDoc would leave the main one without a name. */
const importNames = ({ converter }) =>
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const entry of project.getChildrenByKind(ReflectionKind.Module)) {
      entry.name = [manifest.name, entry.name].filter(Boolean).join("/")
    }
  })

// The entry points are the `exports` of package.json.
export default {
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
    "ResolveError",
    "Review",
    "ServicesOf",
  ],
  treatWarningsAsErrors: true,
}
