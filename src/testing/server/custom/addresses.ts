// IP addresses, networks and URIs as Go reads them.

export class Ip {
  constructor(
    readonly width: 32 | 128,
    readonly bits: bigint,
  ) {}

  /** The canonical spelling. */
  toString(): string {
    if (this.width === 32) return [24n, 16n, 8n, 0n].map((shift) => (this.bits >> shift) & 255n).join(".")
    const groups = this.bits.toString(16).padStart(32, "0").match(/.{4}/g) ?? []
    return new URL(`http://[${groups.join(":")}]`).hostname.slice(1, -1)
  }
}

export class Cidr {
  constructor(
    readonly ip: Ip,
    readonly length: number,
  ) {}

  masked(): Cidr {
    const rest = BigInt(this.ip.width - this.length)
    return new Cidr(new Ip(this.ip.width, (this.ip.bits >> rest) << rest), this.length)
  }

  contains(ip: Ip): boolean {
    return ip.width === this.ip.width && new Cidr(ip, this.length).masked().ip.bits === this.masked().ip.bits
  }

  toString(): string {
    return `${this.ip}/${this.length}`
  }
}

/** Refuses a leading zero in an IPv4 address, and a zone. */
export const parseIp = (text: string): Ip | undefined => {
  if (/^(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})$/.test(text)) {
    const octets = text.split(".").map(BigInt)
    if (octets.some((octet) => octet > 255n)) return undefined
    return new Ip(
      32,
      octets.reduce((bits, octet) => (bits << 8n) | octet),
    )
  }
  const url = `http://[${text}]`
  if (!/^[\da-f:.]+$/i.test(text) || !URL.canParse(url)) return undefined
  const halves = new URL(url).hostname.slice(1, -1).split("::")
  const [head = "", tail = ""] = halves.map((half) => half.replace(/([^:]+):?/g, (_, group) => group.padStart(4, "0")))
  return new Ip(128, BigInt(`0x${head}${tail.padStart(32 - head.length, "0")}`))
}

export const parseCidr = (text: string): Cidr | undefined => {
  const [, address = "", length] = /^(.*)\/(0|[1-9]\d*)$/.exec(text) ?? []
  const ip = parseIp(address)
  return ip && Number(length) <= ip.width ? new Cidr(ip, Number(length)) : undefined
}

export class Uri {
  constructor(
    readonly scheme: string,
    readonly host: string,
    readonly path: string,
    readonly query: string,
  ) {}
}

const URI = /^(?:([a-z][a-z\d+.-]*):(?:\/\/(?:[^/?]*@)?([^/?]*))?|(?=\/|\*$))([^?#]*)(?:\?([^#]*))?/i
const HOST = /^(?:\[[^\]]*\]|[^ \\^`{|}#%:[]*)(?::\d*)?$/

/** An absolute URI or an absolute path, which is what an HTTP request can ask for. */
export const parseUri = (text: string): Uri | undefined => {
  const [found, scheme = "", host = "", path = "", query = ""] = URI.exec(text) ?? []
  if (found === undefined || /[^ -~\u0080-\uffff]/.test(text) || !HOST.test(host)) return undefined
  // What follows the scheme of a URI such as `mailto:a` is no path.
  if (scheme && !path.startsWith("/")) return new Uri(scheme.toLowerCase(), host, "", query)
  return /%(?![\da-f]{2})/i.test(path) ? undefined : new Uri(scheme.toLowerCase(), host, path, query)
}
