import { inspect } from "node:util"
import { expect } from "@effect/vitest"
import { Cause, Effect, Logger, Redacted, Schema, Stream } from "effect"
import { Checksum, Client, Controller, CustomResource, Informer, Kinds, Manifests, Secrets, Wait } from "effect-kube"
import { until } from "../support/until.js"
import { merge } from "../testing/contract/stage.js"
import { control, install, soon } from "./stage.js"

const { ConfigMap, Secret } = Kinds
const metadata = { name: "a" }
const [STORED, SENT] = ["hunter2-stored", "hunter3-sent"]
const LEAK = new RegExp([STORED, SENT, "987654321"].flatMap((text) => [text, btoa(text).slice(0, 12)]).join("|"))
const everythingIn = (value) => `${inspect(value, { depth: 12 })} ${JSON.stringify(value)} ${value?.message}`

export const secrets = {
  *"every write takes Redacted values in a Secret's stringData, and nowhere else"({ person }) {
    const stringData = (text) => ({ password: Redacted.make(text), user: "admin" })
    const password = (secret) => Effect.map(Secrets.value(secret, "password"), Redacted.value)
    const created = yield* person.create(Secret, { metadata, stringData: stringData("one") })
    expect(yield* password(created)).toBe("one")
    expect(yield* password(yield* person.update(Secret, { ...created, stringData: stringData("two") }))).toBe("two")
    expect(yield* password(yield* person.patch(Secret, metadata, merge({ stringData: stringData("é") })))).toBe("é")
    const applied = yield* person.apply(Secret, { metadata, stringData: stringData("four") }, { force: true })
    expect(yield* password(applied)).toBe("four")

    for (const kind of [Secret, ConfigMap]) {
      const error = yield* Effect.flip(person.apply(kind, { metadata, data: stringData(SENT) }))
      expect(error).toMatchObject({ _tag: "InvalidInput", field: "data.password" })
      expect(everythingIn(error)).not.toMatch(LEAK)
    }
  },

  *"a manifest has the checksum of the object that is stored for it"({ person }) {
    const manifests = [
      [
        Secret,
        { data: { b: btoa("old"), a: btoa("x") }, stringData: { b: "né\ud800", c: Redacted.make(""), d: undefined } },
      ],
      [Secret, { data: {} }],
      [ConfigMap, { data: { z: "line\n", 10: "", 9: "🎉" }, binaryData: { raw: "/w==" } }],
    ]
    for (const [index, [kind, manifest]] of manifests.entries()) {
      const stored = yield* person.create(kind, { ...manifest, metadata: { name: `a${index}` } })
      expect(Checksum.of(stored)).toBe(Checksum.of(manifest))
    }
  },

  *"a refused patch of a Secret puts none of its values in the error, the log or a plugin's hands"(stage) {
    const { person, namespace, kube } = stage
    yield* person.create(Secret, { metadata, stringData: { password: STORED } })
    yield* person.create(ConfigMap, { metadata })
    const [log, errors] = [[], []]
    const logger = Logger.make(({ message, cause }) => log.push(`${message} ${Cause.pretty(cause)}`))
    const watcher = {
      name: "watcher",
      aroundRequest: (request, next) =>
        Effect.tapError(next(request), (error) => Effect.sync(() => errors.push(error))),
    }
    yield* Effect.gen(function* () {
      const client = yield* Client
      yield* control({
        for: Informer.make(ConfigMap, { namespace, fields: { "metadata.name": "a" } }),
        reconcile: () => client.patch(Secret, metadata, merge({ data: { user: "not base64!" } })),
      })
      yield* soon("the failure is logged", () => log.length > 0)
    }).pipe(Effect.scoped, Effect.provide(kube(watcher)), Effect.provide(Logger.replace(Logger.defaultLogger, logger)))
    expect(log[0]).toMatch(/Cannot patch secrets "a".*illegal base64 data/)
    expect(everythingIn([log, errors])).not.toMatch(LEAK)
  },

  *"what a listener, a filter, a mapper or manages throws on a Secret is logged without its values"(stage) {
    const { person, namespace, kube } = stage
    yield* person.create(Secret, { metadata, stringData: { password: STORED } })
    const log = []
    const logger = Logger.make(({ message, cause }) => log.push(`${message} ${Cause.pretty(cause)}`))
    const refuse = ({ data }) => {
      throw new Error(`cannot use ${atob(data.password)}`)
    }
    const onChange = ({ object }) => refuse(object)
    yield* Effect.gen(function* () {
      const informer = yield* Informer.make(Secret, { namespace })
      yield* Informer.listen(informer, onChange, { filter: onChange })
      yield* Effect.catchAllCause(Stream.runDrain(informer.subscribe({ filter: onChange })), (cause) =>
        Effect.logError("subscriber", cause),
      )
      const watches = [Controller.watch(Effect.succeed(informer), refuse)]
      yield* control({
        for: Effect.succeed(informer),
        filter: onChange,
        manages: refuse,
        watches,
        reconcile: () => Effect.void,
      })
      yield* person.patch(Secret, metadata, merge({ metadata: { labels: { changed: "yes" } } }))
      const callbacks = [
        /^A listener/,
        /^The filter of a listener/,
        /^subscriber/,
        /^A filter/,
        /^The mapper/,
        / died, /,
      ]
      yield* soon("each is logged", () => callbacks.every((start) => log.some((text) => start.test(text))))
    }).pipe(Effect.scoped, Effect.provide(kube()), Effect.provide(Logger.replace(Logger.defaultLogger, logger)))
    expect(log.join()).toContain("cannot use <redacted>")
    expect(log.join()).not.toMatch(LEAK)
  },

  *"an apply removes a key of stringData that it no longer has"({ client, namespace }) {
    yield* client.apply(Secret, { metadata, stringData: { a: "é", b: "2" }, data: { a: "eA==", c: "Mw==" } })
    expect((yield* client.get(Secret, metadata)).data).toEqual({ a: "w6k=", b: "Mg==", c: "Mw==" })
    expect((yield* client.apply(Secret, { metadata, stringData: { b: "2" } })).data).toEqual({ b: "Mg==" })
    const manifest = { apiVersion: "v1", kind: "Secret", metadata: { ...metadata, namespace }, stringData: { d: "4" } }
    expect((yield* Manifests.apply([manifest]))[0].data).toEqual({ d: "NA==" })
    const patched = yield* client.patch(Secret, metadata, merge({ stringData: { d: null, e: "5" } }))
    expect(patched.data).toEqual({ e: "NQ==" })
  },

  *"a wait gives what the plugins' transforms leave"({ person, namespace, kube }) {
    const secret = yield* person.create(Secret, { metadata, stringData: { password: STORED } })
    const redactor = { name: "redactor", transform: (object) => ({ ...object, data: { password: "REDACTED" } }) }
    const asked = []
    const given = yield* Effect.provide(
      Effect.all([
        Wait.until(Secret, { ...metadata, namespace }, (object) => asked.push(object)),
        Wait.ready(Secret, secret),
        Effect.map(Wait.allReady([secret]), ([ready]) => ready),
      ]),
      kube(redactor),
    )
    expect([...given, ...asked].map(({ data }) => data.password)).toEqual(Array(4).fill("REDACTED"))
  },
}

/** These need a real server's own wording. */
export const quotes = {
  *"no refusal of a write to a Secret quotes a value"({ client, namespace }) {
    yield* client.create(Secret, { metadata, stringData: { password: STORED } })
    const strategic = (body) => client.patch(Secret, metadata, { type: "strategic", body })
    const json = (...body) => client.patch(Secret, metadata, { type: "json", body })
    const raw = (type, body, query) =>
      client.request({
        verb: "patch",
        resource: Secret,
        namespace,
        name: "a",
        headers: { "content-type": type },
        query,
        body,
      })
    const apply = (rest) =>
      raw(
        "application/apply-patch+yaml",
        { apiVersion: "v1", kind: "Secret", metadata, ...rest },
        { fieldManager: "m" },
      )
    for (const [write, says] of [
      [client.patch(Secret, metadata, merge({ metadata: { labels: { a: 1 } } })), "metadata.labels"],
      [strategic({ data: { user: SENT } }), "illegal base64"],
      [strategic({ data: { $patch: "x", user: btoa(SENT) } }), "unknown patch type"],
      [json({ op: "add", path: "/data/user", value: SENT }), "illegal base64"],
      [json({ op: "copy", from: "/data/password", path: "/type" }), "type: Invalid value"],
      [raw("application/merge-patch+json", { unknown: 1 }, { fieldValidation: "Strict" }), "unknown field"],
      [apply({ stringData: { pin: 987654321 } }), ".stringData.pin: expected string"],
      [apply({ data: btoa(SENT) }), ".data: expected map"],
      [client.apply(Secret, { metadata, stringData: { pin: 987654321 } }), 'stringData["pin"]'],
    ]) {
      const error = yield* Effect.flip(write)
      expect(everythingIn(error)).not.toMatch(LEAK)
      expect(error.message).toContain(says)
    }
  },

  *"nor does an admission policy that quotes one, in a refusal or a warning"({ person, namespace, kube }) {
    const name = namespace
    const matchConstraints = {
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["UPDATE"], resources: ["secrets"] }],
    }
    const validations = [{ expression: "false", messageExpression: "'too weak: ' + object.data.password" }]
    yield* person.create(Secret, { metadata, stringData: { password: STORED } })
    yield* person.create(Kinds.ValidatingAdmissionPolicy, {
      metadata: { name },
      spec: { matchConstraints, validations },
    })
    for (const action of ["Warn", "Deny"]) {
      const spec = { policyName: name, validationActions: [action] }
      yield* person.create(Kinds.ValidatingAdmissionPolicyBinding, {
        metadata: { name: `${name}-${action.toLowerCase()}` },
        spec,
      })
    }
    const warnings = []
    const listener = { name: "listener", onWarning: (text) => Effect.sync(() => warnings.push(text)) }
    const patch = Effect.flatMap(Client, (client) => client.patch(Secret, metadata, merge({ data: { a: "YQ==" } })))
    const refused = Effect.map(Effect.flip(patch), (error) => warnings.length > 0 && error)
    const error = yield* Effect.provide(until("the policy is in force", refused), kube(listener))
    expect([error.message, warnings[0]]).toEqual(Array(2).fill(expect.stringContaining("too weak: <redacted>")))
    expect(everythingIn([error, warnings])).not.toMatch(LEAK)
  },

  *"the refusal of a custom object names the field and the rule, and quotes no value outside its metadata"(stage) {
    const { client, namespace } = stage
    const spec = Schema.Struct({
      token: Schema.String.pipe(Schema.pattern(/^hunter2/)),
      mode: Schema.optional(Schema.Literal("on", "off")),
      at: Schema.optional(Schema.Date),
      keys: Schema.optional(Schema.Array(Schema.String).pipe(CustomResource.extensions({ listType: "set" }))),
    })
    const Widget = yield* install(namespace, { spec })
    yield* client.create(Widget, { metadata, spec: { token: STORED } })
    const twice = yield* Effect.flip(client.apply(Widget, { metadata, spec: { keys: [SENT, SENT] } }))
    expect(twice.message).toContain(".spec.keys: duplicate entries for key <redacted>")
    for (const [body, says] of [
      [{ spec: { token: SENT } }, "spec.token in body should match"],
      [{ spec: { mode: SENT } }, 'supported values: "on", "off"'],
      [{ spec: { at: SENT } }, "must be of type date-time"],
      [{ metadata: { labels: { a: 1 } } }, "cannot unmarshal number"],
      [{ metadata: { labels: { a: "b c" } } }, '"b c"'],
    ]) {
      const error = yield* Effect.flip(client.patch(Widget, metadata, merge(body)))
      expect(everythingIn(error)).not.toMatch(LEAK)
      expect(error.message).toContain(says)
    }
  },
}
