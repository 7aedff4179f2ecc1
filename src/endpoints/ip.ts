const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/
const MAPPED = /^::ffff:([\da-f]{1,4}):([\da-f]{1,4})$/
/** Unspecified, loopback, link-local and link-local multicast, in canonical form. */
const SPECIAL = /^(?:0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|fe[89ab][\da-f]:|ff[\da-f]2:)/

/** An address as Kubernetes spells it, or `undefined` if the text is not one. */
export const parseIp = (text: string): string | undefined => {
  if (IPV4.test(text)) return text
  const url = `http://[${text}]`
  if (!/^[\da-f:.]{2,45}$/i.test(text) || !URL.canParse(url)) return undefined
  const ip = new URL(url).hostname.slice(1, -1)
  const halves = MAPPED.exec(ip)?.slice(1)
  return halves?.flatMap((hex) => [Number.parseInt(hex, 16) >> 8, Number.parseInt(hex, 16) & 255]).join(".") ?? ip
}

/** For comparing what others wrote, which need not be an address at all. */
export const canonical = (text: string): string => parseIp(text) ?? text

export const isIpv6 = (ip: string): boolean => ip.includes(":")

/** Whether the server takes this canonical address as an endpoint. */
export const isRoutable = (ip: string): boolean => !SPECIAL.test(ip)
