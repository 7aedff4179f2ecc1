// The types that Kubernetes adds to CEL, with their functions: quantities, URLs, IP addresses, networks and formats.
import { type Environment, Optional } from "@marcbachmann/cel-js"
import * as Either from "effect/Either"
import * as Quantity from "../../../../model/Quantity.js"
import { isLabelValue, isQualifiedName, isSubdomain } from "../../../../model/selectors.js"
import { Cidr, Ip, parseCidr, parseIp, parseUri, Uri } from "../addresses.js"
import { type Format, formatNamed, isDnsLabel } from "../formats.js"
import { equals } from "./equality.js"
import { DURATION, type Functions, orFail, register, TIMESTAMP } from "./functions.js"
import { OWN } from "./translate.js"
import { InvalidData } from "./values.js"

const ONE = 1_000_000_000n

/** A quantity, without the notation that it was written in. */
class Amount {
  constructor(readonly nanos: bigint) {}
}

const parseAmount = (text: string): Amount | undefined =>
  text === text.trim()
    ? Either.getOrUndefined(Either.map(Quantity.parse(text), ({ nanos }) => new Amount(nanos)))
    : undefined

const signOf = (nanos: bigint): bigint => (nanos < 0n ? -1n : nanos > 0n ? 1n : 0n)

const wholeOf = ({ nanos }: Amount): bigint | undefined =>
  nanos % ONE === 0n && BigInt.asIntN(64, nanos / ONE) === nanos / ONE ? nanos / ONE : undefined

const QUANTITIES: Functions = {
  "quantity(string): Quantity": (text: string) => orFail(parseAmount(text), "not a quantity"),
  "isQuantity(string): bool": (text: string) => parseAmount(text) !== undefined,
  "sign(Quantity): int": ({ nanos }: Amount) => signOf(nanos),
  "Quantity.isInteger(): bool": (amount: Amount) => wholeOf(amount) !== undefined,
  "Quantity.asInteger(): int": (amount: Amount) => orFail(wholeOf(amount), "the quantity is not an integer"),
  "Quantity.asApproximateFloat(): double": ({ nanos }: Amount) => Quantity.toNumber({ nanos, notation: "DecimalSI" }),
  "Quantity.add(Quantity): Quantity": (a: Amount, b: Amount) => new Amount(a.nanos + b.nanos),
  "Quantity.add(int): Quantity": (a: Amount, b: bigint) => new Amount(a.nanos + b * ONE),
  "Quantity.sub(Quantity): Quantity": (a: Amount, b: Amount) => new Amount(a.nanos - b.nanos),
  "Quantity.sub(int): Quantity": (a: Amount, b: bigint) => new Amount(a.nanos - b * ONE),
  "Quantity.isLessThan(Quantity): bool": (a: Amount, b: Amount) => a.nanos < b.nanos,
  "Quantity.isGreaterThan(Quantity): bool": (a: Amount, b: Amount) => a.nanos > b.nanos,
  "Quantity.compareTo(Quantity): int": (a: Amount, b: Amount) => signOf(a.nanos - b.nanos),
}

const URLS: Functions = {
  "url(string): URL": (text: string) => orFail(parseUri(text), "not a URL"),
  "isURL(string): bool": (text: string) => parseUri(text) !== undefined,
  "URL.getScheme(): string": ({ scheme }: Uri) => scheme,
  "URL.getHost(): string": ({ host }: Uri) => host,
  "URL.getHostname(): string": ({ host }: Uri) => host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1"),
  "URL.getPort(): string": ({ host }: Uri) => /:(\d*)$/.exec(host)?.[1] ?? "",
  "URL.getEscapedPath(): string": ({ path }: Uri) => path.replace(/[^%]+/g, encodeURI),
  "URL.getQuery(): map<string, list<string>>": ({ query }: Uri) => {
    const parameters = new URLSearchParams(query)
    return new Map([...parameters].map(([name]) => [name, parameters.getAll(name)]))
  },
}

const within =
  (...networks: ReadonlyArray<string>) =>
  (ip: Ip): boolean =>
    networks.some((network) => parseCidr(network)?.contains(ip))

// CEL refuses an IPv4 address in the form of an IPv6 one.
const isMapped = within("::ffff:0:0/96")
const readIp = (text: string): Ip | undefined => [parseIp(text)].find((ip) => ip && !isMapped(ip))
const readCidr = (text: string): Cidr | undefined => [parseCidr(text)].find((cidr) => cidr && !isMapped(cidr.ip))
const toIp = (text: string): Ip => orFail(readIp(text), "not an IP address")
const toCidr = (text: string): Cidr => orFail(readCidr(text), "not a network")
const covers = (outer: Cidr, inner: Cidr): boolean => outer.length <= inner.length && outer.contains(inner.ip)

const UNSPECIFIED = ["0.0.0.0/32", "::/128"]
const LOOPBACK = ["127.0.0.0/8", "::1/128"]
const LINK_LOCAL = ["169.254.0.0/16", "fe80::/10"]
const isNotGlobal = within(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, "224.0.0.0/4", "ff00::/8", "255.255.255.255/32")

const ADDRESSES: Functions = {
  "ip(string): IP": toIp,
  "isIP(string): bool": (text: string) => readIp(text) !== undefined,
  [`${OWN}ip_isCanonical(string): bool`]: (text: string) => String(toIp(text)) === text,
  "string(IP): string": String,
  "IP.family(): int": ({ width }: Ip) => (width === 32 ? 4n : 6n),
  "IP.isUnspecified(): bool": within(...UNSPECIFIED),
  "IP.isLoopback(): bool": within(...LOOPBACK),
  "IP.isLinkLocalUnicast(): bool": within(...LINK_LOCAL),
  "IP.isLinkLocalMulticast(): bool": (ip: Ip) => within("224.0.0.0/24")(ip) || /^ff.2:/.test(String(ip)),
  "IP.isGlobalUnicast(): bool": (ip: Ip) => !isNotGlobal(ip),
  "cidr(string): CIDR": toCidr,
  "isCIDR(string): bool": (text: string) => readCidr(text) !== undefined,
  "string(CIDR): string": String,
  "CIDR.containsIP(IP): bool": (cidr: Cidr, ip: Ip) => cidr.contains(ip),
  "CIDR.containsIP(string): bool": (cidr: Cidr, text: string) => cidr.contains(toIp(text)),
  "CIDR.containsCIDR(CIDR): bool": covers,
  "CIDR.containsCIDR(string): bool": (cidr: Cidr, text: string) => covers(cidr, toCidr(text)),
  "CIDR.ip(): IP": ({ ip }: Cidr) => ip,
  "CIDR.masked(): CIDR": (cidr: Cidr) => cidr.masked(),
  "CIDR.prefixLength(): int": ({ length }: Cidr) => BigInt(length),
}

class NamedFormat {
  constructor(
    readonly name: string,
    readonly accepts: Format | undefined,
  ) {}
}

const formats = (): Functions => {
  const checks: Record<string, Format | undefined> = {
    dns1123Label: isDnsLabel,
    dns1123Subdomain: isSubdomain,
    dns1035Label: (text) => isDnsLabel(text) && /^[a-z]/.test(text),
    qualifiedName: isQualifiedName,
    labelValue: isLabelValue,
    ...Object.fromEntries(["uri", "uuid", "byte", "date", "datetime"].map((name) => [name, formatNamed(name)])),
  }
  const makers = Object.entries(checks).map(([name, check]) => [
    `${OWN}format_${name}(): Format`,
    () => new NamedFormat(name, check),
  ])
  return {
    ...Object.fromEntries(makers),
    "Format.validate(string): optional<list<string>>": ({ name, accepts }: NamedFormat, text: string) =>
      accepts?.(text) ? Optional.none() : Optional.of([`must have the format ${name}`]),
  }
}

export const addTypes = (environment: Environment): void => {
  for (const [name, ctor] of Object.entries({ Quantity: Amount, URL: Uri, IP: Ip, CIDR: Cidr, Format: NamedFormat })) {
    environment.registerType(name, ctor).registerOperator(`${name} == ${name}`, equals)
  }
  environment.registerType("InvalidData", InvalidData)
  environment.registerOperator("optional<A> == optional<A>", equals)
  for (const type of ["optional", TIMESTAMP, DURATION]) environment.registerOperator(`${type} == null`, equals)
  register(environment, QUANTITIES, URLS, ADDRESSES, formats())
}
