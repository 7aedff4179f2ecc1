import { createHash, X509Certificate } from "node:crypto"
import { once } from "node:events"
import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"
import { connect } from "node:tls"
import { chromium } from "playwright-core"
import { onTestFinished } from "vitest"

const locate = () => {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path))
  if (found === undefined) throw new Error("The browser tests need chromium on the PATH")
  return found
}

/** The hash by which Chromium is told to trust one server's key, once its certificate has been checked against a CA. */
export const pinOf = async (server, ca) => {
  const { hostname, port } = new URL(server)
  const socket = connect({ host: hostname, port: Number(port), ca })
  await once(socket, "secureConnect")
  const key = new X509Certificate(socket.getPeerCertificate().raw).publicKey.export({ type: "spki", format: "der" })
  socket.destroy()
  return createHash("sha256").update(key).digest("base64")
}

/** A page in a browser of its own, until the test ends. */
export const openPage = async (url, { pin, ...options } = {}) => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-sync"]
  if (pin) args.push(`--ignore-certificate-errors-spki-list=${pin}`)
  const browser = await chromium.launch({ executablePath: locate(), args })
  onTestFinished(() => browser.close())
  const page = await (await browser.newContext(options)).newPage()
  await page.goto(url)
  return page
}
