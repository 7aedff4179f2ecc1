// Rewrites the built-in kinds, their types and their Schemas from the kube-apiserver in KUBEBUILDER_ASSETS or on the PATH.
import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { ControlPlane } from "../../../host/control-plane/ControlPlane.js"
import { generate, ROOT } from "./kinds.js"
import { describeServer } from "./server.js"

const described = await ControlPlane.pipe(
  Effect.flatMap((plane) => Effect.promise(() => describeServer(plane))),
  Effect.provide(ControlPlane.layer()),
  Effect.runPromise,
)
const files = generate(described)

const types = join(ROOT, "src/kinds/types")
rmSync(types, { recursive: true, force: true })
mkdirSync(types)
for (const [path, code] of files) writeFileSync(join(ROOT, path), code)
console.log(`Wrote ${files.size} files for Kubernetes ${described.release}.`)
