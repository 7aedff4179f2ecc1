import { at, type JsonRecord, own, stringAt } from "../../internal/json.js"
import { keyOf } from "../../model/object.js"
import type { Call } from "./call.js"
import { isEmpty, recordOf, timestamp } from "./document.js"
import { cause, invalid, Refusal } from "./refusals.js"
import type { Storage, Stored } from "./storage.js"

const BINDABLE = { Pod: "pods", Secret: "secrets", Node: "nodes" }

const checkBinding = (storage: Storage, account: Stored, reference: unknown): void => {
  const [kind = "", name = "", uid] = ["kind", "name", "uid"].map((field) => stringAt(reference, field))
  const resource = own<string>(BINDABLE, kind)
  if (resource === undefined) throw new Refusal(400, `a token cannot be bound to a ${JSON.stringify(kind)}`)
  const namespace = kind === "Node" ? undefined : account.object.metadata.namespace
  const bound = storage.get(resource, keyOf({ name, namespace }))
  if (bound === undefined) throw new Refusal(404, `${resource} ${JSON.stringify(name)} not found`)
  if (kind === "Pod" && at(bound.object, "spec", "serviceAccountName") !== account.name) {
    throw new Refusal(400, `the Pod ${JSON.stringify(name)} runs as another ServiceAccount`)
  }
  if (uid && uid !== bound.uid) throw new Refusal(409, `the uid is not that of ${resource} ${JSON.stringify(name)}`)
}

/** Answers a TokenRequest. The token is made up, and proves nothing to anyone. */
export const issueToken = (storage: Storage, account: Stored, { body }: Call, now: number): JsonRecord => {
  const spec = recordOf(at(body, "spec"))
  const expirationSeconds = Number(spec.expirationSeconds ?? 3600)
  if (!(expirationSeconds >= 600 && expirationSeconds <= 2 ** 32)) {
    const why = "it must be from 10 minutes to 2^32 seconds"
    throw invalid("TokenRequest", account.name, [cause("spec.expirationSeconds", "Invalid", why)])
  }
  if (spec.boundObjectRef) checkBinding(storage, account, spec.boundObjectRef)
  const audiences = isEmpty(spec.audiences) ? ["https://kubernetes.default.svc"] : spec.audiences
  return {
    kind: "TokenRequest",
    apiVersion: "authentication.k8s.io/v1",
    metadata: { name: account.name, namespace: account.object.metadata.namespace },
    spec: { ...spec, audiences, expirationSeconds },
    status: {
      token: `test-token-${storage.newSuffix()}`,
      expirationTimestamp: timestamp(now + expirationSeconds * 1000),
    },
  }
}
