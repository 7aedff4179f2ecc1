import * as Either from "effect/Either"
import { InvalidInput } from "./KubeError.js"

/** An exact amount, such as `500m` or `1Gi`. */
export interface Quantity {
  /** The amount in billionths, which is the finest that Kubernetes keeps. */
  readonly nanos: bigint
  /** How {@link format} writes it: like `1Gi`, `1G` or `1e9`. It plays no part in a comparison. */
  readonly notation: "BinarySI" | "DecimalSI" | "DecimalExponent"
}

/** Each is 1000 times the one before. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
/** Each is 1024 times the one before. */
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]

const NANO_DIGITS = 9
const ONE = 1_000_000_000n
/** The server caps an amount with a binary suffix at 2^63 - 1. */
const MAX_BINARY_NANOS = 9_223_372_036_854_775_807_000_000_000n

// Exact arithmetic takes time and memory in proportion to these.
const MAX_LENGTH = 256
const MAX_EXPONENT = 1000

const NUMBER_AND_SUFFIX = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(.*)$/s
const SUFFIX_HINT = "end it with n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei or an exponent such as e3"

interface Multiplier {
  readonly notation: Quantity["notation"]
  readonly powerOf10: number
  readonly powerOf1024: number
}

const multiplierOf = (suffix: string): Multiplier | undefined => {
  const decimal = DECIMAL_SUFFIXES.indexOf(suffix)
  if (decimal >= 0) return { notation: "DecimalSI", powerOf10: 3 * decimal - NANO_DIGITS, powerOf1024: 0 }
  const binary = BINARY_SUFFIXES.indexOf(suffix)
  if (binary >= 0) return { notation: "BinarySI", powerOf10: 0, powerOf1024: binary }
  if (!/^[eE][-+]?\d+$/.test(suffix)) return undefined
  return { notation: "DecimalExponent", powerOf10: Number(suffix.slice(1)), powerOf1024: 0 }
}

const refuse = (detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: "quantity", detail }))

/**
 * Reads a quantity as the API server does: whatever is finer than `1n` is rounded away from zero, and an amount with a
 * binary suffix is capped at 2^63 - 1. It refuses more than 256 characters, and an exponent past ±1000.
 */
export const parse = (quantity: string | number): Either.Either<Quantity, InvalidInput> => {
  if (typeof quantity !== "string" && typeof quantity !== "number") return refuse("it must be text or a number")
  const text = String(quantity)
  if (text.length > MAX_LENGTH) return refuse(`it is longer than ${MAX_LENGTH} characters`)
  const quoted = JSON.stringify(text)
  const [, sign, whole = "", fraction = "", suffix] = NUMBER_AND_SUFFIX.exec(text.trim()) ?? []
  if (suffix === undefined) return refuse(`${quoted} does not start with a number`)
  const multiplier = multiplierOf(suffix)
  if (multiplier === undefined)
    return refuse(`${quoted} has the unknown suffix ${JSON.stringify(suffix)}; ${SUFFIX_HINT}`)
  const { notation, powerOf10, powerOf1024 } = multiplier
  if (Math.abs(powerOf10) > MAX_EXPONENT) return refuse(`${quoted} has an exponent past the limit of ±${MAX_EXPONENT}`)

  const digits = BigInt(whole + fraction) * 1024n ** BigInt(powerOf1024)
  const shift = powerOf10 + NANO_DIGITS - fraction.length
  const scale = 10n ** BigInt(Math.abs(shift))
  const rounded = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale
  const magnitude = notation === "BinarySI" && rounded > MAX_BINARY_NANOS ? MAX_BINARY_NANOS : rounded
  return Either.right({ nanos: sign === "-" ? -magnitude : magnitude, notation })
}

/** -1 if the first amount is the smaller, 1 if it is the larger, else 0. It suits `Array.sort` and Effect's `Order`. */
export const compare = (left: Quantity, right: Quantity): -1 | 0 | 1 =>
  left.nanos < right.nanos ? -1 : left.nanos > right.nanos ? 1 : 0

/** Whether the amounts are the same, as those of `0.5` and `500m` are. */
export const equals = (left: Quantity, right: Quantity): boolean => left.nanos === right.nanos

/** The exact total, in the notation of the first amount that is not zero. */
export const sum = (quantities: Iterable<Quantity>): Quantity => {
  const terms = [...quantities].filter(({ nanos }) => nanos !== 0n)
  return { nanos: terms.reduce((total, { nanos }) => total + nanos, 0n), notation: terms[0]?.notation ?? "DecimalSI" }
}

/** The nearest number, in whole units such as cores or bytes. */
export const toNumber = ({ nanos }: Quantity): number => Number(`${nanos}e-${NANO_DIGITS}`)

/** Divides by `base` for as long as nothing remains, and counts how often. */
const factorOut = (amount: bigint, base: bigint, limit: number): readonly [mantissa: bigint, power: number] => {
  let mantissa = amount
  let power = 0
  for (; power < limit && mantissa % base === 0n; power++) mantissa /= base
  return [mantissa, power]
}

/** The canonical form: a whole number with the largest suffix that loses nothing, so `1.5Gi` gives `1536Mi`. */
export const format = ({ nanos, notation }: Quantity): string => {
  if (nanos === 0n) return "0"
  if (notation === "BinarySI" && nanos % ONE === 0n && (nanos < 0n ? -nanos : nanos) >= 1024n * ONE) {
    const [mantissa, power] = factorOut(nanos / ONE, 1024n, BINARY_SUFFIXES.length - 1)
    return `${mantissa}${BINARY_SUFFIXES[power]}`
  }
  const [mantissa, power] = factorOut(nanos, 1000n, Number.POSITIVE_INFINITY)
  const exponent = 3 * power - NANO_DIGITS
  const suffix = notation === "DecimalExponent" && exponent !== 0 ? undefined : DECIMAL_SUFFIXES[power]
  return `${mantissa}${suffix ?? `e${exponent}`}`
}
