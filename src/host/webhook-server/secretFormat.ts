import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { at } from "../../internal/json.js"
import { certificatesIn, checkIdentity, fromBase64, toBase64 } from "../pem.js"
import { bundleOf, type Certificates, type Issued } from "./rotation.js"

// Clusters keep this format from release to release. docs/guarantees.md describes it.

const VERSION = 1

const State = Schema.Struct({
  version: Schema.Literal(VERSION),
  hosts: Schema.Array(Schema.String),
  ca: Schema.Struct({ cert: Schema.String, key: Schema.optional(Schema.String) }),
  next: Schema.optional(
    Schema.Struct({ cert: Schema.String, key: Schema.String, signsFrom: Schema.optional(Schema.Number) }),
  ),
  retired: Schema.Array(Schema.Struct({ cert: Schema.String, until: Schema.Number })),
})

type Data = Readonly<Record<string, string>>

/** A Secret's `data`. Equal certificates give equal text. */
export const encode = (certificates: Issued): Data => {
  const { serving, hosts, ca, next, retired } = certificates
  const state: typeof State.Type = {
    version: VERSION,
    hosts,
    ca: { cert: ca.cert, key: ca.key },
    next: next && { cert: next.cert, key: next.key, signsFrom: next.signsFrom },
    retired: retired.map(({ cert, until }) => ({ cert, until })),
  }
  return {
    "tls.crt": toBase64(serving.cert),
    "tls.key": toBase64(serving.key),
    "ca.crt": toBase64(bundleOf(certificates)),
    "state.json": toBase64(JSON.stringify(state)),
  }
}

const isIntact = ({ cert, key }: Certificates["ca"]): boolean =>
  key === undefined ? certificatesIn(cert).length === 1 : Either.isRight(checkIdentity({ cert, key }))

/** Gives nothing for an empty Secret. The errors of the parser and the Schema are dropped, since they quote keys. */
export const decode = (data: Data = {}): Either.Either<Certificates | undefined, string> => {
  if (Object.values(data).every((value) => !value)) return Either.right(undefined)
  if (data["state.json"] === undefined) {
    return Either.left("holds somebody else's data. Name another Secret, or mount it and give its files")
  }
  const json: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(fromBase64(data["state.json"]))))
  const version = at(json, "version")
  if (typeof version === "number" && version > VERSION) {
    return Either.left(`has format ${version}, from a later release. Upgrade, or delete it to get a new CA`)
  }
  if (!Schema.is(State)(json) || !isIntact(json.ca) || (json.next && !isIntact(json.next))) {
    return Either.left("has a damaged state.json. Delete the Secret to get a new CA")
  }
  const serving = checkIdentity({ cert: fromBase64(data["tls.crt"]), key: fromBase64(data["tls.key"]) })
  return Either.right({ ...json, serving: Either.getOrUndefined(serving) })
}
