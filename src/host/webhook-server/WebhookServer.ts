import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { clusterOf } from "../../client/cluster.js"
import { describeThrown } from "../../internal/thrown.js"
import { sleep } from "../../internal/time.js"
import type { ClientError } from "../../model/KubeError.js"
import type { WebhookServerHealth } from "../../observability/Health.js"
import type { NotServed } from "../../operations/crd/Crd.js"
import { inAnyVersion } from "../../webhook/anyVersion.js"
import type { AdmissionHook, ConversionHook, Hook, ServicesOf } from "../../webhook/hook.js"
import { checkHooks } from "../../webhook/registration.js"
import { makeServe, type Serve } from "../../webhook/serve.js"
import { withSubresources } from "../../webhook/subresources.js"
import { Client } from "../../writes/Client.js"
import { readBundleHolders } from "./bundles.js"
import { fromFiles, fromSecret } from "./certificateSource.js"
import { configurationsOf } from "./configurations.js"
import { installDefinition } from "./definition.js"
import { forDevelopment } from "./development.js"
import type { WebhookServerError } from "./error.js"
import { exemptStart } from "./exemption.js"
import { type Listener, listen } from "./listener.js"
import type { Options } from "./options.js"
import { REGISTRATION_CHECK_INTERVAL, type Registrar, register } from "./register.js"
import { allReplicasServe } from "./replicas.js"
import { settingsOf } from "./settings.js"

export type { CertificateFiles, Options, SecretCertificates, ServiceReference } from "./options.js"

type StartError = ClientError | NotServed | WebhookServerError

/** Repeats `refresh` for ever. A failure is logged when it first appears, and `report` is told of each outcome. */
const keepCurrent = (
  what: "certificate" | "registration",
  refresh: Effect.Effect<void, StartError>,
  interval: number,
  report: (error: string | undefined) => void,
): Effect.Effect<never> => {
  let last: string | undefined
  return Effect.gen(function* () {
    yield* sleep(interval)
    const exit = yield* Effect.exit(refresh)
    const error = Exit.isFailure(exit) ? describeThrown(Cause.squash(exit.cause)) : undefined
    report(error)
    if (error === last) return
    last = error
    yield* error === undefined
      ? Effect.logInfo(`The webhook's ${what} is kept current again`)
      : Effect.logWarning(`${error}. The ${what} in use stays meanwhile.`)
  }).pipe(Effect.forever, Effect.interruptible)
}

/** Listens and converts. Gives the rest of the start, which serves and registers the admission hooks. */
const start = <R>(
  options: Options<Hook<R>, never, unknown, unknown>,
): Effect.Effect<Effect.Effect<void, StartError, R | Scope.Scope>, StartError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    const client = yield* Client
    const settings = yield* settingsOf(forDevelopment(options), client.connection.namespace)
    const { name, certificates } = settings
    yield* checkHooks(options.hooks)
    const converters = options.hooks.filter((hook): hook is ConversionHook => hook.type === "conversion")
    const admission = options.hooks
      .filter((hook): hook is AdmissionHook<R> => hook.type !== "conversion")
      .map((hook) => inAnyVersion(hook, converters))

    let listener: Listener | undefined
    let registrars: ReadonlyArray<Registrar> = []
    let certificateError: string | undefined
    let registrationError: string | undefined
    const health = (): WebhookServerHealth => ({
      name,
      state: listener === undefined ? "starting" : listener.isStopping() ? "stopping" : "listening",
      error: certificateError ?? registrationError,
      lostHooks: registrars.flatMap(({ lost }) => lost()),
      waitingHooks: registrars.flatMap(({ waiting }) => waiting()),
    })
    const cluster = clusterOf(client.connection)
    cluster.webhookServers.add(health)
    yield* Effect.addFinalizer(() => Effect.sync(() => cluster.webhookServers.delete(health)))

    const configurations = configurationsOf(client, settings)
    const found = yield* Effect.forEach(configurations, ({ read }) => read)
    const isFirstInstall = found.every((stored) => stored === undefined)
    const endExemption = yield* exemptStart(client, configurations, options.provide !== undefined)

    const holdersAt = (port: number) =>
      Effect.flatMap(settings.addressAt(port), (address) =>
        readBundleHolders(client, configurations, address, converters),
      )
    const source = yield* "cert" in certificates
      ? fromFiles(certificates)
      : fromSecret(client, certificates, holdersAt(settings.port))

    // A call to an admission hook waits until that hook's services have been built.
    let startAdmitting = (_: Serve): void => {}
    let admit: Serve | Promise<Serve> = new Promise((resolve) => {
      startAdmitting = resolve
    })
    const convert = yield* makeServe<never>(converters)
    const conversionPaths = new Set(converters.map((hook) => `/${hook.name}`))

    listener = yield* listen(settings, source.identity(), (path) => (conversionPaths.has(path) ? convert : admit))
    const { port, serve, stop } = listener
    const address = yield* settings.addressAt(port)
    const refresh = Effect.flatMap(Effect.exit(source.refresh(holdersAt(port))), (exit) =>
      Effect.zipRight(serve(source.identity()), exit),
    )
    yield* Effect.forkScoped(
      keepCurrent("certificate", refresh, source.interval, (latest) => {
        certificateError = latest
      }),
    )
    for (const hook of converters) yield* installDefinition(client, address, hook, source.trust())

    return Effect.gen(function* () {
      admit = yield* makeServe(admission)
      startAdmitting(admit)
      // The calls in progress end before the hooks' services do.
      yield* Effect.addFinalizer(() => stop)
      yield* endExemption
      registrars = yield* Effect.forEach(configurations, (configuration) =>
        register(configuration, {
          settings,
          address,
          hooks: admission.flatMap(withSubresources),
          trust: source.trust,
          allReplicasServe: (hook) => allReplicasServe(client, address, port, hook),
          isFirstInstall,
        }),
      )
      // A failure with one configuration must not hide what has happened to the other.
      const check = Effect.flatMap(
        Effect.forEach(registrars, (registrar) => Effect.exit(registrar.check)),
        (exits) => Effect.all(exits, { discard: true }),
      )
      yield* Effect.forkScoped(
        keepCurrent("registration", check, REGISTRATION_CHECK_INTERVAL, (latest) => {
          registrationError = latest
        }),
      )
      yield* Effect.logInfo(`Serving the webhooks of ${name} on port ${port}`)
    })
  })

/**
 * Serves hooks over HTTPS, keeps its certificate current, and registers the hooks with the API server. The layer is built
 * once the server listens, the definitions that it converts are installed, and both configurations are registered.
 * A hook that an older replica lacks is added later, once that replica has gone.
 * Every replica runs it, leader or not. A stop drains the calls in progress, and leaves the registration in place.
 *
 * @example
 * WebhookServer.layer({ name: "website", hooks: [defaults, rules], service: { name: "website-webhook" } })
 */
export function layer<H extends Hook<unknown>, Provided = never, E = never, R = never>(
  options: Options<H, Provided, E, R>,
): Layer.Layer<
  Provided,
  ClientError | NotServed | WebhookServerError | E,
  Client | R | Exclude<ServicesOf<H>, Provided>
>
export function layer<R>(options: Options<Hook<R>, never, unknown, unknown>): Layer.Layer<never, unknown, unknown> {
  return Layer.unwrapScoped(
    Effect.map(start(options), (rest) => Layer.provideMerge(Layer.scopedDiscard(rest), options.provide ?? Layer.empty)),
  )
}
