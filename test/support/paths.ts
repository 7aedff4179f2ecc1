import { HttpClient } from "@effect/platform"
import { it as base } from "@effect/vitest"
import { Context, Effect, identity, Layer, Stream } from "effect"
import { Kube, WatchStream } from "effect-kube"

/** Which stages offer only a Stream. A wrapped Stream has no push stream, so wrapping one is all that it takes. */
export const PATHS = {
  push: { body: false, events: false },
  Stream: { body: true, events: true },
  // As on `FetchHttpClient`.
  "Stream body": { body: true, events: false },
  // As under a user's `WatchStream`.
  "Stream events": { body: false, events: true },
}

/** The path that the running test is on. */
export class Path extends Context.Reference()("test/Path", { defaultValue: () => "push" }) {}

/** An `HttpClient` whose response bodies go through `wrap`. */
export const wrapBodies = (http, wrap) =>
  HttpClient.transformResponse(
    http,
    Effect.map((response) => Object.create(response, { stream: { get: () => wrap(response.stream) } })),
  )

/** A `WatchStream` whose Streams go through `wrap`. */
export const wrapEvents = (watches, wrap) => ({ watch: (...args) => wrap(watches.watch(...args)) })

const hidePushStream = (tag, wrap, wanted) => (context) =>
  wanted ? Context.add(context, tag, wrap(Context.get(context, tag), Stream.mapChunks(identity))) : context

/** `Kube.layer` on the path of the running test. */
export const kubeOnPath = (options) =>
  Layer.unwrapEffect(
    Effect.map(Path, (path) =>
      Kube.layer(options).pipe(
        Layer.map(hidePushStream(WatchStream, wrapEvents, PATHS[path].events)),
        Layer.provide(Layer.map(Layer.context(), hidePushStream(HttpClient.HttpClient, wrapBodies, PATHS[path].body))),
      ),
    ),
  )

const onPaths = (paths) =>
  Object.assign((...args) => base(...args), {
    each: (...args) => base.each(...args),
    effect: (name, test, ...rest) => {
      for (const path of paths)
        base.effect(`${name} (${path} path)`, () => Effect.provideService(test(path), Path, path), ...rest)
    },
  })

/** Vitest's `it`, but `it.effect` runs each test on the push path and on the Stream path. */
export const it = onPaths(["push", "Stream"])

/** The same with the two mixed paths as well. */
export const onEveryPath = onPaths(Object.keys(PATHS)).effect
