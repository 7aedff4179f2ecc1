import { parseArgs } from "node:util"
import { NodeRuntime } from "@effect/platform-node"
import { Effect, Exit, Layer, Logger, LogLevel, Scope } from "effect"
import { Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { trend } from "./checks.js"
import { makeChurn } from "./churn.js"
import { COMPACTION_SECONDS, eventually, faultsOf } from "./faults.js"
import { startProxy } from "./proxy.js"
import { INFORMERS, startSubject, WORKERS } from "./subject.js"

const { values } = parseArgs({
  options: { minutes: { type: "string", default: "10" }, objects: { type: "string", default: "10000" } },
})
const minutes = Number(values.minutes)
const objects = Number(values.objects)
if (!(minutes > 0 && Number.isFinite(minutes) && Number.isSafeInteger(objects) && objects >= 100)) {
  console.error("Usage: npm run soak -- [--minutes 10] [--objects 10000], with at least 100 objects")
  process.exit(2)
}

const MAX_GROWTH_MIB = 3
/** Each informer and worker has one request at a time, and may begin the next before the last one's socket is free. */
const MAX_SOCKETS = 2 * (Object.keys(INFORMERS).length + WORKERS)

const CRITERIA = `Soaking ${objects} objects for ${minutes} minutes, and until each fault has struck once.
Every object is replaced once before the clock starts.
After each fault the churn pauses, and within a minute:
  - every cache and every subscriber equals the server, and every object's last state has been reconciled;
  - no key has gone backwards, except in a reported rollback;
  - a count shows that the fault took effect;
  - at most ${MAX_SOCKETS} sockets are open.
At the end no socket is left, and memory (heap plus buffers, after GC) has grown by at most ${MAX_GROWTH_MIB} MiB
from the median of the second sixth of the checks to that of the last sixth.
`

const memory = Effect.gen(function* () {
  // Buffers are released a turn after the collection that finds them dead.
  for (let pass = 0; pass < 2; pass++) yield* Effect.delay(Effect.sync(globalThis.gc), 50)
  const { heapUsed, external } = process.memoryUsage()
  return (heapUsed + external) / 2 ** 20
})

const soak = Effect.gen(function* () {
  const plane = yield* ControlPlane
  const proxy = yield* startProxy(Number(new URL(plane.server).port))
  const churn = yield* makeChurn(objects)
  const scope = yield* Effect.acquireRelease(Scope.make(), Scope.close)
  const subject = yield* Scope.extend(startSubject(plane, proxy), scope)
  const faults = faultsOf({ plane, proxy, churn, subject })

  const settle = Effect.gen(function* () {
    let found = ["The informers and the controller did not come to rest"]
    const compare = Effect.map(Effect.flatMap(churn.list, subject.compare), (differences) => {
      found = differences
      return found.length === 0
    })
    yield* eventually(Effect.flatMap(subject.idle, (idle) => (idle ? compare : Effect.succeed(false))))
    subject.restoring = false
    for (const { follower } of subject.caches) follower.graves.clear()
    return [...found, ...subject.stopped, ...subject.caches.flatMap(({ follower }) => follower.violations.slice(0, 5))]
  })

  yield* churn.turnOver
  const failures = yield* settle
  const samples = []
  const started = Date.now()
  const seconds = () => Math.round((Date.now() - started) / 1000)
  while (failures.length === 0 && (seconds() < minutes * 60 || samples.length < faults.length)) {
    const { name, strike, proof } = faults[samples.length % faults.length]
    const before = proof()
    yield* strike
    failures.push(...(yield* settle))
    const sample = { name, memory: yield* memory, sockets: proxy.clients.size }
    samples.push(sample)
    if (proof() === before) failures.push(`The fault "${name}" had no effect`)
    if (sample.sockets > MAX_SOCKETS) failures.push(`${sample.sockets} sockets are open`)
    const figures = `${sample.memory.toFixed(1)} MiB, ${sample.sockets} sockets, ${subject.counts.reconciles} reconciles`
    console.log(`${String(seconds()).padStart(5)} s  ${name.padEnd(8)}  ${figures}`)
  }

  yield* Scope.close(scope, Exit.void)
  if (!(yield* eventually(Effect.sync(() => proxy.clients.size === 0)))) failures.push("Sockets outlived the scope")
  const heap = trend(samples.map((sample) => sample.memory))
  if (heap.late - heap.early > MAX_GROWTH_MIB)
    failures.push(`Memory grew by ${(heap.late - heap.early).toFixed(1)} MiB`)
  const sockets = samples.map((sample) => sample.sockets)
  console.log({
    seconds: seconds(),
    faults: Object.fromEntries(faults.map(({ name }) => [name, samples.filter((s) => s.name === name).length])),
    proxy: proxy.counts,
    churn: churn.counts,
    subject: subject.counts,
    subscribers: subject.caches.map(
      ({ name, follower }) => `${name}: ${follower.changes} changes, ${follower.rolledBack} marked as rollbacks`,
    ),
    memoryMiB: { early: heap.early?.toFixed(1), late: heap.late?.toFixed(1) },
    sockets: { ...trend(sockets), most: Math.max(0, ...sockets), afterClosing: proxy.clients.size },
  })
  console.log(failures.length === 0 ? "PASSED" : `FAILED\n${failures.join("\n")}`)
  if (failures.length > 0) process.exitCode = 1
})

const plane = ControlPlane.layer({
  apiServerFlags: ["--watch-cache=false", `--etcd-compaction-interval=${COMPACTION_SECONDS}s`],
})

console.log(CRITERIA)
soak.pipe(
  Effect.scoped,
  Effect.provide(Layer.provideMerge(Kube.layer(), plane)),
  Logger.withMinimumLogLevel(LogLevel.Error),
  // Only a soak that ran to its end may exit with 0.
  NodeRuntime.runMain({ teardown: (exit) => process.exit(Exit.isSuccess(exit) ? process.exitCode : 1) }),
)
