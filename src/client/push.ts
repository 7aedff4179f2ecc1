import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { forEachBatch } from "../edition/effect3/streams.js"

// The push path takes a watch event from the socket to a listener in one synchronous call, with no fiber in between.
// Two Streams offer it, each with a `PushStream`: a response's body (bytes), and `WatchStream.watch` (events).
//
//   BodyBuffer.forEach       host/http               the socket's callback hands over the bytes that have arrived
//   readBody                 watch/body.ts           gives them to the reader, and then flushes the sink
//   EventReader.push         watch/reader.ts         splits lines, drops old versions, and adds events to the sink
//   SharingIntake            store/intake.ts         parses what the cache does not hold already, and freezes it
//   CallbackSink.flushSync   watch/sink.ts           calls the `receive` that informer/start.ts passed to `run`
//   Reflector.apply          informer/reflector.ts   passes each event to the store, and each change to every listener
//   withDecoding             store/decoding.ts       applies the transforms and the Schema
//   MemoryStore.apply        store/memory.ts         stores the object, and turns the event into a change
//
// A controller's listener is `OwnWriteListener` (controller/own/listener.ts). It leads through the ledger, which recognizes the
// controller's own writes, to controller/eventHandlers.ts, which adds keys to the work queue.
// From there a worker of controller/dispatcher.ts takes the key, and controller/reconcile.ts runs the handler that
// `Lifecycle.workFor` chooses.

/** Lets a reader leave its socket unread for a while, so that arriving bytes do not wake the process. */
export interface ReadControl {
  /** Stops reading once all that has arrived has been delivered, and starts again after this long. */
  pauseFor(millis: number): void
}

/** The elements of a Stream as synchronous calls, which wake no fiber. */
export interface PushStream<A, E> {
  /** Calls `receive` with each batch, until that returns false or the elements end. A throw becomes a defect. */
  run(receive: (batch: ReadonlyArray<A>) => boolean): Effect.Effect<void, E>
  /** Ends a `run` as if `receive` had returned false. Where this is absent, the fiber has to be interrupted. */
  readonly stop?: (() => void) | undefined
  /** Present if the elements come from a socket that serves nobody else. */
  readonly readControl?: ReadControl | undefined
}

/** A wrapper of a response's body or of a watch makes a new Stream, which lacks this key, and so is never bypassed. */
const PushKey: unique symbol = Symbol.for("effect-kube/PushStream")

type Pushable<A, E> = Stream.Stream<A, E> & { readonly [PushKey]?: PushStream<A, E> }

/** Offers a push stream beside a new Stream of the same elements. */
export const withPushStream = <A, E>(stream: Stream.Stream<A, E>, source: PushStream<A, E>): Stream.Stream<A, E> =>
  Object.defineProperty(stream, PushKey, { value: source })

const YIELD_EVERY = 8

/** The push stream that a Stream offers, or else one that pulls the Stream. */
export const pushStreamOf = <A, E>(stream: Pushable<A, E>): PushStream<A, E> =>
  stream[PushKey] ?? {
    run: (receive) => {
      let received = 0
      return forEachBatch(stream, (batch) => {
        if (!receive(batch)) return Effect.succeed(false)
        received += batch.length
        if (received < YIELD_EVERY) return Effect.succeed(true)
        // Other fibers get a turn to take what has come, even if the Stream never has to wait.
        received = 0
        return Effect.as(Effect.yieldNow(), true)
      })
    },
  }
