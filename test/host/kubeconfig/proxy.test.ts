import { expect, it } from "vitest"
import { proxyFromEnv } from "../../../src/host/kubeconfig/proxy.js"

const HTTPS_PROXY = "http://proxy.test:3128"

it.each([
  ["https://api.corp.test", "", true],
  ["https://api.corp.test", "*", false],
  ["https://api.corp.test", "other.test, CORP.test", false],
  ["https://api.corp.test", ".corp.test", false],
  ["https://api.corp.test", "*.corp.test", false],
  ["https://corp.test", ".corp.test", true],
  ["https://mycorp.test", "corp.test", true],
  ["https://corp.test", "corp.test:443", false],
  ["https://corp.test:6443", "corp.test:443", true],
  ["https://10.96.0.1", "10.96.0.0/12", false],
  ["https://10.112.0.1", "10.96.0.0/12", true],
  ["https://10.96.0.1", "10.96.0.1:443", false],
  ["https://[fd00::1]", "fd00::/8", false],
  ["https://[fd00::1]", "fd00::1", false],
  ["https://[fd00::1]:6443", "[fd00::1]:6443", false],
  ["https://localhost", "", false],
  ["https://127.0.0.2", "", false],
  ["https://[::1]", "", false],
  ["http://corp.test", "", false],
])("%s with NO_PROXY=%j goes through HTTPS_PROXY: %s", (server, NO_PROXY, proxied) => {
  expect(proxyFromEnv(new URL(server), { HTTPS_PROXY, NO_PROXY })).toBe(proxied ? HTTPS_PROXY : undefined)
})

it("takes lower-case variables and a proxy without a scheme", () => {
  expect(proxyFromEnv(new URL("http://corp.test"), { http_proxy: "proxy.test:3128" })).toBe(HTTPS_PROXY)
})

it("takes socks5h for socks5, since the proxy resolves names under both", () => {
  expect(proxyFromEnv(new URL("https://corp.test"), { HTTPS_PROXY: "socks5h://proxy.test" })).toBe(
    "socks5://proxy.test",
  )
})

it("names the variable, and not its value, when the scheme is unknown", () => {
  expect(() => proxyFromEnv(new URL("https://corp.test"), { HTTPS_PROXY: "ftp://al:secret@proxy.test" })).toThrow(
    /^Cannot use the environment: HTTPS_PROXY: expected an http:\/\/, https:\/\/ or socks5:\/\/ URL$/,
  )
})
