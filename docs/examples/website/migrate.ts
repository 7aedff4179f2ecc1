import { NodeRuntime } from "@effect/platform-node"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Crd, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { AllWebsites } from "./versions.js"
import { Website } from "./Website.js"

// Run this while the operator converts. The next release of the operator then needs no spoke.
Effect.gen(function* () {
  yield* Crd.migrate(AllWebsites, { onProgress: ({ migrated }) => Effect.log(`${migrated} Websites are stored as v1`) })
  yield* Crd.install(Website, { dropVersions: ["v1alpha1"] })
  // For whatever was written as v1alpha1 in between.
  yield* Crd.migrate(Website)
}).pipe(Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))), NodeRuntime.runMain)
