import { Context, Data, Effect, Layer } from "effect"
import { Controller } from "effect-kube"
import { hostOf } from "./manifests.js"
import type { Database } from "./resource.js"

export class InventoryError extends Data.TaggedError("InventoryError")<{ readonly message: string }> {}

export interface InventoryService {
  readonly register: (db: Database) => Effect.Effect<void, InventoryError>
  readonly remove: (db: Database) => Effect.Effect<void, InventoryError>
}

/** A list of databases outside the cluster. Entries go by uid, and both calls are safe to repeat. */
export class Inventory extends Context.Tag("database/Inventory")<Inventory, InventoryService>() {}

export const inventoryAt = (url: string): Layer.Layer<Inventory> => {
  const send = (method: "PUT" | "DELETE", db: Database, body: string | null) =>
    Effect.tryPromise({
      try: async (signal) => {
        const response = await fetch(`${url}/databases/${db.metadata.uid}`, { method, body, signal })
        await response.body?.cancel()
        const isGone = method === "DELETE" && response.status === 404
        if (!response.ok && !isGone) throw new Error(`status ${response.status}`)
      },
      catch: (error) => new InventoryError({ message: `${method} to the inventory failed: ${error}` }),
    })
  return Layer.succeed(Inventory, {
    // A plan holds back only the writes to the cluster. It runs no cleanup, and so never calls `remove`.
    register: (db) =>
      Effect.flatMap(Controller.isPlanning, (isPlanning) =>
        isPlanning ? Effect.void : send("PUT", db, JSON.stringify({ host: hostOf(db) })),
      ),
    remove: (db) => send("DELETE", db, null),
  })
}
