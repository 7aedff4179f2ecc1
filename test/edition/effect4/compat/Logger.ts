import { Effect, Layer, Logger, References } from "effect"

const changing = (change) =>
  Layer.effect(
    Logger.CurrentLoggers,
    Effect.map(Logger.CurrentLoggers, (loggers) => new Set(change([...loggers]))),
  )

export const replace = (old, next) => changing((all) => [...all.filter((logger) => logger !== old), next])
export const remove = (old) => changing((all) => all.filter((logger) => logger !== old))
export const add = (next) => changing((all) => [...all, next])
export const minimumLogLevel = (level) => Layer.succeed(References.MinimumLogLevel, level)
export const jsonLogger = Logger.formatJson
export const logfmtLogger = Logger.formatLogFmt

export const make = (log) =>
  Logger.make((entry) =>
    log({
      ...entry,
      logLevel: { _tag: entry.logLevel === "Warn" ? "Warning" : entry.logLevel, label: entry.logLevel.toUpperCase() },
      annotations: new Map(Object.entries(entry.fiber.getRef(References.CurrentLogAnnotations))),
    }),
  )
