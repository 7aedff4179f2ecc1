import { expect, layer } from "@effect/vitest"
import { Effect, Either, Layer } from "effect"
import { Client, Crd } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { asJson } from "../../src/model/resources.js"
import { libraries } from "../edition/effect3/libraries.js"

const cluster = Layer.provide(Client.layer, ControlPlane.layer())
const metadata = { name: "a" }
const OK = "stored"

const outcomeOf = (write) => Effect.match(write, { onFailure: (error) => error.message, onSuccess: () => OK })

layer(cluster, { excludeTestServices: true, timeout: "2 minutes" })("a definition's rules on a real server", (it) => {
  // The server holds every create for 2 s while a definition is new, so these tests wait side by side.
  const test = (name, body) => it.effect(name, () => Effect.gen(body), { concurrent: true })

  for (const { name, S, C, declare } of libraries) {
    const install = (kind, options) => {
      const resource = declare({ kind, plural: `${kind.toLowerCase()}s`, ...options })
      return Effect.as(Crd.install(resource), resource)
    }
    const withDefault = (schema, value) => S.optionalWith(schema, { default: () => value })
    const byName = (item) => S.Array(item).pipe(C.extensions({ listType: "map", listMapKeys: ["name"] }))
    const fixed = C.immutable(S.String)

    test(`${name}: an immutable field cannot be changed, added or removed, nor can its parent take it away`, function* () {
      const client = yield* Client
      const Disk = yield* install("Disk", {
        spec: S.Struct({
          engine: withDefault(fixed, "pg"),
          free: S.optional(S.Int),
          namespace: S.optional(fixed),
          "a-b.c/d__e": S.optional(fixed),
          since: S.optional(C.immutable(S.Date)),
          nullable: S.optional(S.NullOr(fixed)),
          port: S.optional(C.immutable(C.IntOrString)),
          storage: S.optional(S.Struct({ class: S.optional(fixed), size: S.optional(S.Int) })),
          whole: S.optional(C.immutable(S.Struct({ list: S.Array(S.Struct({ inner: fixed })) }))),
          volumes: S.optional(
            byName(
              S.Struct({
                name: S.String,
                mode: fixed,
                from: S.optional(S.Struct({ id: fixed })),
                size: S.optional(S.Int),
              }),
            ),
          ),
          users: S.optional(S.Record({ key: S.String, value: S.Struct({ uid: C.immutable(S.Int) }) })),
        }),
      })
      const volume = (name, more) => ({ name, mode: "rw", ...more })
      const from = { id: "1" }
      const changes = [
        [{}, { free: 1, engine: "pg" }, OK],
        [{}, { engine: "my" }, /spec\.engine: .*is immutable/],
        [{ engine: "my" }, {}, /spec\.engine: .*is immutable/],
        [{ engine: "my" }, undefined, /spec\.engine: .*is immutable/],
        [{ namespace: "a" }, { namespace: "b" }, /is immutable/],
        [{ namespace: "a" }, {}, /namespace is immutable, and cannot be added or removed/],
        [{ namespace: "a" }, undefined, /namespace is immutable/],
        [{}, { namespace: "a" }, /namespace is immutable/],
        [{ "a-b.c/d__e": "a" }, {}, /d__e is immutable/],
        [{ since: "2001-01-01T00:00:00Z" }, { since: "2002-01-01T00:00:00Z" }, /is immutable/],
        [{ nullable: "a" }, { nullable: null }, /is immutable/],
        [{ nullable: null }, { nullable: "a" }, /is immutable/],
        [{ nullable: null }, { nullable: null, free: 1 }, OK],
        [{ port: 1 }, { port: "http" }, /is immutable/],
        [{ storage: { class: "a" } }, { storage: { class: "a", size: 2 } }, OK],
        [{ storage: { class: "a" } }, { storage: {} }, /storage\.class is immutable/],
        [{ storage: { class: "a" } }, {}, /storage\.class is immutable/],
        [{}, { storage: { size: 1 } }, OK],
        [{ whole: { list: [{ inner: "a" }] } }, { whole: { list: [] } }, /spec\.whole: .*is immutable/],
        [
          { volumes: [volume("a"), volume("b", { from })] },
          { volumes: [volume("b", { from, size: 1 }), volume("c")] },
          OK,
        ],
        [
          { volumes: [volume("a")] },
          { volumes: [volume("b"), volume("a", { mode: "ro" })] },
          /volumes\[1\].*mode is immutable/,
        ],
        [
          { volumes: [volume("a", { from })] },
          { volumes: [volume("a", { from: { id: "2" } })] },
          /from\.id is immutable/,
        ],
        [{ volumes: [volume("a", { from })] }, { volumes: [volume("a")] }, /from\.id is immutable/],
        [{ users: { a: { uid: 1 } } }, { users: { a: { uid: 2 } } }, /uid is immutable/],
        [{ users: { a: { uid: 1 } } }, { users: { b: { uid: 2 } } }, OK],
      ]
      const attempt = ([before, after, expected], index) =>
        Effect.gen(function* () {
          const stored = yield* client.create(asJson(Disk), { metadata: { name: `a${index}` }, spec: before })
          const outcome = yield* outcomeOf(client.update(asJson(Disk), { ...stored, spec: after }))
          expect(outcome, JSON.stringify([before, after])).toMatch(expected === OK ? /^stored$/ : expected)
        })
      yield* Effect.forEach(changes, attempt, { concurrency: "unbounded" })
    })

    test(`${name}: an immutable field of the status is set once`, function* () {
      const client = yield* Client
      const Claim = yield* install("Claim", { spec: S.Struct({}), status: S.Struct({ id: fixed, phase: S.String }) })
      yield* client.create(Claim, { metadata, spec: {} })
      const set = (status) =>
        outcomeOf(client.patch(Claim, metadata, { type: "merge", body: { status } }, { subresource: "status" }))
      expect([yield* set({ phase: "a" }), yield* set({ id: "1" }), yield* set({ phase: "b" })]).toEqual([OK, OK, OK])
      for (const status of [{ id: "2" }, { id: null }, null]) expect(yield* set(status)).toMatch(/is immutable/)
    })

    test(`${name}: a rule on the whole object sees the name, the spec and the status`, function* () {
      const client = yield* Client
      const Pool = yield* install("Pool", {
        spec: S.Struct({ size: S.Int }),
        status: S.Struct({ used: S.Int }),
        validations: [
          { rule: "size(self.metadata.name) <= 3", message: "the name is too long" },
          {
            rule: "!has(self.status) || !has(self.status.used) || self.status.used <= self.spec.size",
            message: "too small",
          },
        ],
      })
      expect(yield* outcomeOf(client.create(Pool, { metadata: { name: "long" }, spec: { size: 1 } }))).toMatch(
        /too long/,
      )
      yield* client.create(Pool, { metadata, spec: { size: 2 } })
      const patch = (body, options) => outcomeOf(client.patch(Pool, metadata, { type: "merge", body }, options))
      expect(yield* patch({ status: { used: 2 } }, { subresource: "status" })).toBe(OK)
      expect(yield* patch({ status: { used: 3 } }, { subresource: "status" })).toMatch(/too small/)
      expect(yield* patch({ spec: { size: 1 } })).toMatch(/too small/)
    })

    const Target = S.Union(
      S.Struct({
        type: S.Literal("s3", "gcs"),
        bucket: S.String,
        region: withDefault(S.String, "eu"),
        keep: withDefault(S.Int, 3),
        port: S.optional(S.Int.pipe(S.between(1, 9))),
      }).pipe(C.extensions({ validations: [{ rule: "size(self.bucket) > 0", message: "the bucket has no name" }] })),
      S.Struct({
        type: withDefault(S.Literal("volume"), "volume"),
        keep: withDefault(S.Int, 3),
        port: S.optional(S.Int.pipe(S.between(10, 99))),
        auth: S.optional(S.Union(S.TaggedStruct("None", {}), S.TaggedStruct("Token", { "secret-name": S.String }))),
      }),
      S.Union(
        S.Struct({ type: S.Literal("http"), keep: withDefault(S.Int, 3), port: S.Int, proxy: S.NullOr(S.String) }),
        S.Struct({ type: S.Literal("none"), keep: withDefault(S.Int, 3) }),
      ),
    )
    const good = [
      [
        { type: "s3", bucket: "b", port: 9 },
        { keep: 3, region: "eu" },
      ],
      [{ type: "gcs", bucket: "b", region: "us", keep: 1 }, {}],
      [{ port: 10 }, { type: "volume", keep: 3 }],
      [{ type: "volume", auth: { _tag: "Token", "secret-name": "a" } }, { keep: 3 }],
      [{ type: "http", port: 500, proxy: null }, { keep: 3 }],
      [{ type: "none" }, { keep: 3 }],
    ]
    const bad = [
      [{ type: "s3" }, /bucket is required when type is "s3" or "gcs"/],
      [{ type: "s3", bucket: "" }, /the bucket has no name/],
      [{ type: "volume", bucket: "b" }, /bucket is allowed only when type is "s3" or "gcs"/],
      [{ type: "none", region: "eu" }, /region is allowed only/],
      [{ type: "none", port: 1 }, /port is allowed only/],
      [{ type: "ftp" }, /Unsupported value/],
      [{ type: "s3", bucket: "b", port: 10 }, /must validate at least one schema/],
      [{ type: "http", proxy: "p" }, /port is required when type is "http"/],
      [{ type: "http", port: 1 }, /must validate at least one schema/],
      [{ auth: { _tag: "Token" } }, /secret-name is required when _tag is "Token"/],
      [{ auth: { _tag: "None", "secret-name": "a" } }, /secret-name is allowed only/],
    ]
    const upTo = (most) => S.Struct({ all: S.Array(Target).pipe(S.maxItems(most)) })
    const places = [
      ["Whole", "as the spec", Target, (target) => target],
      ["Field", "in a field", S.Struct({ to: S.optional(S.NullOr(Target)) }), (to) => ({ to })],
      ["Item", "in a list", upTo(100), (target) => ({ all: [target] })],
      // For so many items the definition holds OpenAPI's checks in place of the rules, which have other messages.
      ["Many", "in a long list", upTo(500_000), (target) => ({ all: [target] }), /spec\.all\[0\]/],
    ]
    for (const [kind, where, spec, around, anyReason] of places) {
      test(`${name}: a tagged union ${where} admits each member, with its defaults, and no mixture`, function* () {
        const client = yield* Client
        const Backup = yield* install(kind, { spec })
        const create = (target) => client.create(Backup, { metadata, spec: around(target) }, { dryRun: true })
        const admits = ([target, filled]) =>
          Effect.map(create(target), (stored) => {
            expect(stored.spec).toEqual(around({ ...target, ...filled }))
            expect(Either.isRight(Backup.codec.encode(stored))).toBe(true)
          })
        const refuses = ([target, reason]) =>
          Effect.map(outcomeOf(create(target)), (outcome) =>
            expect(outcome, JSON.stringify(target)).toMatch(anyReason ?? reason),
          )
        yield* Effect.all([...good.map(admits), ...bad.map(refuses)], { concurrency: "unbounded" })
      })
    }

    test(`${name}: a list with no bound takes unions of any size, and a small one keeps its messages`, function* () {
      const client = yield* Client
      const union = (size) =>
        S.Union(
          ...Array.from({ length: size }, (_, i) =>
            S.Struct({ type: S.Literal(`member-${i}`), [`f${i}`]: S.Int, ...(i > 0 && { most: S.Int }) }),
          ),
        )
      const sizes = [2, 3, 4, 5, 6, 30]
      const Plan = yield* install("Plan", {
        spec: S.Struct(Object.fromEntries(sizes.map((size) => [`of${size}`, S.optional(S.Array(union(size)))]))),
      })
      const create = (spec) => outcomeOf(client.create(Plan, { metadata, spec }, { dryRun: true }))
      const item = { type: "member-1", most: 1 }
      const specs = [
        { of30: [{ ...item, f1: 1 }] },
        { of3: [item] },
        { of30: [item] },
        { of30: [{ ...item, f1: 1, f2: 1 }] },
      ]
      const outcomes = yield* Effect.forEach(specs, create, { concurrency: "unbounded" })
      expect(outcomes).toEqual(
        [/^stored$/, /f1 is required when/, /of30\[0\]\.f1/, /of30\[0\]\.f2/].map((text) =>
          expect.stringMatching(text),
        ),
      )
    })

    test(`${name}: an apply changes a union's member, unless the tag is immutable`, function* () {
      const client = yield* Client
      const source = (tag) =>
        S.Union(
          S.Struct({ type: tag(S.Literal("git")), url: S.String }),
          S.Struct({ type: S.Literal("oci"), image: S.String }),
        )
      const Site = yield* install("Site", {
        spec: S.Struct({ free: source((tag) => tag), fixed: source(C.immutable) }),
      })
      const [git, oci] = [
        { type: "git", url: "u" },
        { type: "oci", image: "i" },
      ]
      yield* client.apply(Site, { metadata, spec: { free: git, fixed: git } })
      expect((yield* client.apply(Site, { metadata, spec: { free: oci, fixed: git } })).spec.free).toEqual(oci)
      expect(yield* outcomeOf(client.apply(Site, { metadata, spec: { free: oci, fixed: oci } }))).toMatch(
        /is immutable/,
      )
    })
  }
})
