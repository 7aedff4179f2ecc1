import { Clock, Effect, Option } from "effect"
import { Checksum, Child, Conditions, Controller, Kinds, Secrets, Status } from "effect-kube"
import { Inventory } from "./inventory.js"
import { backupFor, budgetFor, configFor, copyFor, passwordFor, serverFor, serviceFor } from "./manifests.js"
import { accepts, scheduleOf, sharedCondition } from "./policy.js"
import { type Backup, Database } from "./resource.js"

const Password = Child.make("password", Kinds.Secret)
const Copy = Child.make("copy", Kinds.Secret, { remote: true })
const Config = Child.make("config", Kinds.ConfigMap)
const Server = Child.make("server", Kinds.StatefulSet)
const Service = Child.make("service", Kinds.Service)
const Budget = Child.make("budget", Kinds.PodDisruptionBudget)
const Backups = Child.make("backups", Kinds.Job)

/** The copy goes again when the spec no longer asks for it, or its namespace no longer accepts it. */
const share = (db: Database, secret: Kinds.Secret) =>
  Effect.gen(function* () {
    const name = db.spec.shareWith
    const isShared = name !== undefined && accepts(yield* Controller.read(Kinds.Namespace, { name }), db)
    yield* Child.set(Copy, isShared ? [copyFor(db, name, yield* Secrets.value(secret, "password"))] : [])
    yield* Conditions.set(Database, db, sharedCondition(db, isShared))
  })

const backUp = (db: Database, backup: Backup) =>
  Effect.gen(function* () {
    const { due, next } = scheduleOf(db, backup, yield* Clock.currentTimeMillis)
    yield* Child.once(Backups, backupFor(db, backup, due))
    yield* Child.remove(Backups, (yield* Child.list(Backups)).slice(0, -3))
    return Controller.requeueAt(next)
  })

const reconcile = (db: Database) =>
  Effect.gen(function* () {
    yield* share(db, yield* Child.once(Password, passwordFor(db)))
    const tls = yield* Controller.read(Kinds.Secret, { name: db.spec.tlsSecret })
    if (Option.isNone(tls)) {
      yield* Status.set(Database, db, { phase: "Pending" })
      return yield* Controller.wait("SecretMissing", `Secret ${db.spec.tlsSecret} does not exist`)
    }

    const config = yield* Child.apply(Config, configFor(db))
    yield* Child.apply(Server, serverFor(db, Checksum.of(config, tls)))
    yield* Child.apply(Service, serviceFor(db))
    yield* Child.set(Budget, db.spec.budget ? [budgetFor(db)] : [])
    yield* Child.ready(Server, { whileWaiting: Status.set(Database, db, { phase: "Starting" }) })
    yield* Status.set(Database, db, { phase: "Running" })

    // Backups come first, so that they go on while the inventory is down.
    const nextBackup = db.spec.backup && (yield* backUp(db, db.spec.backup))
    if (!db.status?.registered) {
      yield* Effect.flatMap(Inventory, (inventory) => inventory.register(db))
      yield* Status.set(Database, db, { registered: true })
    }
    return nextBackup
  })

export const controller = Controller.run({
  name: "database",
  for: Database,
  children: [Password, Copy, Config, Server, Service, Budget, Backups],
  reads: [Kinds.Secret, Kinds.Namespace],
  condition: "Ready",
  timeout: "1 minute",
  reconcile,
  cleanup: (db) => Effect.flatMap(Inventory, (inventory) => inventory.remove(db)),
})
