import { delimiter } from "node:path"
import { stringify } from "yaml"
import { base64, config, execUser, inline, plugin, trusted, V1 } from "./files.js"
import { authority, stranger } from "./servers.js"

const alice = authority.client("alice", "dev")
const EC_PARAMETERS = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
const CONFIG = ".kube/config"
const pathIn = (namespace, prefix = "") => `${prefix}/api/v1/namespaces/${namespace}/configmaps/x`

/**
 * Kubeconfigs, with what the server must see when ConfigMap `x` is read, or else the failure.
 * Every runtime is held to this table, and so is kubectl. Commands run in the home folder.
 */
export const makeCases = (ports) => {
  const at = (port, host = "127.0.0.1") => ({ server: `https://${host}:${port}`, ...trusted })
  const main = at(ports.main)
  const one = (...parts) => ({ [CONFIG]: config(parts[0], parts[1], parts[2]) })
  const token = { token: "t0ken" }
  const bearer = { authorization: "Bearer t0ken" }
  const withPlugin = (code, fields = {}, user = {}) => ({
    ...one(main, { ...execUser(fields), ...user }),
    ".kube/bin/plugin": plugin(code),
  })
  const yaml = stringify(config(main, token))
  const wrongCa = { "certificate-authority-data": base64(stranger.cert) }
  const proxied = (url, cluster = main) => one({ ...cluster, "proxy-url": url }, inline(alice))
  const proxy = `http://127.0.0.1:${ports.proxy}`
  const socks = `socks5://127.0.0.1:${ports.socks}`
  const untrusted = /check the kubeconfig's certificate-authority|x509: certificate signed by unknown/
  const misnamed = /check the kubeconfig's server and tls-server-name|x509: .*(IP SANs|is valid for)/

  const cases = {
    "a token": { files: one(main, token), seen: bearer },
    "an inline client certificate": { files: one(main, inline(alice)), seen: { user: "alice" } },
    "a key among other PEM blocks": {
      files: one(main, inline({ cert: alice.cert + alice.key, key: `${EC_PARAMETERS}${alice.cert}${alice.key}` })),
      seen: { user: "alice" },
    },
    "a token and a certificate": {
      files: one(main, { ...token, ...inline(alice) }),
      seen: { ...bearer, user: "alice" },
    },
    "a password": {
      files: one(main, { username: "al", password: "pä:ss" }),
      seen: { authorization: `Basic ${base64("al:pä:ss")}` },
    },
    "the context's namespace": { files: one(main, {}, { namespace: "team" }), seen: { path: pathIn("team") } },
    "a chosen context": {
      files: { [CONFIG]: { ...config(main, token), "current-context": "gone" } },
      options: { context: "x" },
      seen: bearer,
    },
    "a chosen file, which outranks KUBECONFIG": {
      files: { a: config(main, token), b: config(main, { token: "other" }) },
      env: { KUBECONFIG: "b" },
      options: { path: "a" },
      seen: bearer,
    },
    "several files, where the first wins whole and missing or empty ones are skipped": {
      files: {
        empty: "",
        first: { users: [{ name: "u", user: token }], "current-context": "x" },
        second: { ...config(main, inline(alice), { namespace: "second" }), "current-context": "gone" },
        third: config(at(ports.named), {}, { namespace: "third" }),
      },
      env: { KUBECONFIG: ["missing", "empty", "", "first", "second", "third"].join(delimiter) },
      seen: { ...bearer, path: pathIn("second") },
    },
    "paths relative to the file that names them": {
      files: {
        "a/config": config({ server: main.server, "certificate-authority": "pki/ca.crt" }, {}, { user: "far" }),
        "a/pki/ca.crt": authority.cert,
        "b/c/config": {
          users: [{ name: "far", user: { "client-certificate": "../my cert", "client-key": "k", tokenFile: "t" } }],
        },
        "b/my cert": alice.cert,
        "b/c/k": alice.key,
        "b/c/t": "t0ken\n",
      },
      env: { KUBECONFIG: ["a/config", "b/c/config"].join(delimiter) },
      seen: { ...bearer, user: "alice" },
    },
    "a token file, which outranks an inline token": {
      files: { ...one(main, { token: "other", tokenFile: "token" }), ".kube/token": "t0ken" },
      seen: bearer,
    },
    "a bundle of authorities with comments and CRLF": {
      files: one({
        ...main,
        "certificate-authority-data": base64(
          `# old\n${stranger.cert}\n# new\n${authority.cert}`.replace(/\n/g, "\r\n"),
        ),
      }),
      seen: {},
    },
    "JSON with tabs": { files: { [CONFIG]: JSON.stringify(config(main, token), null, "\t") }, seen: bearer },
    "a byte order mark and CRLF": { files: { [CONFIG]: `\ufeff${yaml.replace(/\n/g, "\r\n")}` }, seen: bearer },
    "UTF-16": { files: { [CONFIG]: Buffer.from(`\ufeff${yaml}`, "utf16le") }, seen: bearer },
    "UTF-16, big-endian": { files: { [CONFIG]: Buffer.from(`\ufeff${yaml}`, "utf16le").swap16() }, seen: bearer },
    "anchors, merge keys and a second document": {
      files: { [CONFIG]: `---\nbase: &b {token: t0ken}\n${yaml.replace("token: t0ken", "<<: *b")}---\nusers: []\n` },
      seen: bearer,
    },
    "a merge key below a key of the same name": {
      files: {
        [CONFIG]: `base: &b {token: t0ken}\n${yaml.replace("token: t0ken", "token: a\n      <<: [*b, {token: b}]")}`,
      },
      seen: bearer,
    },
    "hundreds of aliases": {
      files: { [CONFIG]: `all: [&t t0ken${", *t".repeat(300)}]\n${yaml.replace("t0ken", "*t")}` },
      seen: bearer,
    },
    "bare CR line ends, comments and trailing spaces": {
      files: { [CONFIG]: yaml.replace("t0ken", "t0ken # ours").replace(/\n/g, "  \r") },
      seen: bearer,
    },
    "JSON with a trailing comma and names outside ASCII": {
      files: { [CONFIG]: JSON.stringify(config(main, token)).replaceAll('"u"', '"Зоя 布"').replace(/}$/, ",}") },
      seen: bearer,
    },
    "a null namespace": { files: one(main, token, { namespace: null }), seen: bearer },
    "a repeated key, where the last wins": {
      files: { [CONFIG]: `current-context: gone\n${yaml}` },
      seen: bearer,
    },
    "a namespace that looks like a date": {
      files: { [CONFIG]: yaml.replace("cluster: c\n", "cluster: c\n      namespace: 2024-01-02\n") },
      seen: { ...bearer, path: pathIn("2024-01-02") },
    },
    "a path prefix": {
      files: one({ ...main, server: `${main.server}/k8s/clusters/c-1/` }),
      seen: { path: pathIn("default", "/k8s/clusters/c-1") },
    },
    "an IPv6 host": { files: one(at(ports.v6, "[::1]"), inline(alice)), seen: { user: "alice" } },
    "a host name": { files: one(at(ports.main, "localhost")), seen: { serverName: "localhost" } },
    "plain HTTP, which gets no credentials": {
      files: one({ server: `http://127.0.0.1:${ports.plain}` }, token),
      seen: {},
    },
    "a server without a scheme": { files: one({ server: `127.0.0.1:${ports.plain}` }), seen: {} },
    "tls-server-name": {
      files: one({ ...at(ports.named), "tls-server-name": "cluster.test" }),
      seen: { serverName: "cluster.test" },
    },
    "tls-server-name over a host name": {
      files: one({ ...at(ports.named, "localhost"), "tls-server-name": "cluster.test" }),
      seen: { serverName: "cluster.test" },
    },
    "an address as tls-server-name": { files: one({ ...at(ports.byIp), "tls-server-name": "10.96.0.1" }), seen: {} },
    "insecure-skip-tls-verify, in YAML 1.1's spelling": {
      files: {
        [CONFIG]: stringify(
          config({ server: at(ports.named).server, "insecure-skip-tls-verify": true }, inline(alice)),
        ).replace("verify: true", "verify: yes"),
      },
      seen: { user: "alice" },
    },
    "a wrong authority": { files: one({ ...main, ...wrongCa }), fails: untrusted },
    "no authority": { files: one({ server: main.server }), fails: untrusted },
    "a certificate for another host": { files: one(at(ports.named)), fails: misnamed },
    "a wrong tls-server-name": { files: one({ ...main, "tls-server-name": "cluster.test" }), fails: misnamed },
    "a wrong address as tls-server-name": { files: one({ ...main, "tls-server-name": "10.96.0.1" }), fails: misnamed },
    "an HTTP proxy": { files: proxied(proxy), seen: { user: "alice", via: "http" } },
    "a proxy's password": {
      files: proxied(proxy.replace("//", "//al:p%40ss@")),
      seen: { user: "alice", via: "http al:p@ss" },
    },
    "a proxy's user without a password": {
      files: proxied(proxy.replace("//", "//al@")),
      seen: { user: "alice", via: "http al:" },
    },
    "an HTTPS proxy": { files: proxied(`https://127.0.0.1:${ports.tlsProxy}`), seen: { user: "alice", via: "https" } },
    "a SOCKS5 proxy": { files: proxied(socks), seen: { user: "alice", via: "socks5" } },
    "a SOCKS5 proxy's password": {
      files: proxied(socks.replace("//", "//al:p%40ss@")),
      seen: { user: "alice", via: "socks5 al:p@ss" },
    },
    "a proxy to a plain HTTP server": {
      files: proxied(proxy, { server: `http://127.0.0.1:${ports.plain}` }),
      seen: { via: "http" },
    },
    "a host name behind SOCKS5": {
      files: proxied(socks, at(ports.named, "cluster.test")),
      seen: { user: "alice", via: "socks5", serverName: "cluster.test" },
    },
    "a proxy that hangs up": { files: proxied(proxy, at(ports.byIp)), fails: /proxy at 127.0.0.1|unexpected EOF/ },
    "a proxy and tls-server-name": {
      files: proxied(proxy, { ...at(ports.named), "tls-server-name": "cluster.test" }),
      seen: { user: "alice", via: "http", serverName: "cluster.test" },
    },
    "a wrong authority behind a proxy": { files: proxied(proxy, { ...main, ...wrongCa }), fails: untrusted },
    "a wrong authority behind SOCKS5": { files: proxied(socks, { ...main, ...wrongCa }), fails: untrusted },
    "another host's certificate behind a proxy": { files: proxied(proxy, at(ports.named)), fails: misnamed },
    "another host's certificate behind SOCKS5": { files: proxied(socks, at(ports.named)), fails: misnamed },
    HTTPS_PROXY: {
      files: one(at(ports.named, "cluster.test")),
      env: { HTTPS_PROXY: proxy },
      seen: { via: "http", serverName: "cluster.test" },
    },
    "HTTPS_PROXY, which loopback bypasses": { files: one(main), env: { HTTPS_PROXY: proxy }, seen: {} },
    impersonation: {
      files: one(main, { as: "zoë", "as-uid": "7", "as-groups": ["a", "b,c"], "as-user-extra": { "x/y": ["1", "2"] } }),
      seen: { as: { user: ["zoë"], uid: ["7"], group: ["a", "b,c"], "extra-x%2fy": ["1", "2"] } },
    },
    "a v1 plugin's token": { files: withPlugin('print({ token: "t0ken" })'), seen: bearer },
    "a v1beta1 plugin, found on the PATH": {
      files: withPlugin("print({ token: info.apiVersion })", {
        apiVersion: `${V1}beta1`,
        command: "plugin",
        interactiveMode: undefined,
        env: null,
      }),
      path: ".kube/bin",
      seen: { authorization: `Bearer ${V1}beta1` },
    },
    "a plugin whose own PATH names another of its name": {
      files: {
        ...withPlugin("print({ token: process.env.PATH })", {
          command: "plugin",
          env: [{ name: "PATH", value: "other" }],
        }),
        "other/plugin": plugin('print({ token: "impostor" })'),
      },
      path: ".kube/bin",
      seen: { authorization: "Bearer other" },
    },
    "a plugin that is only on its own PATH": {
      files: withPlugin('print({ token: "t0ken" })', {
        command: "plugin",
        env: [{ name: "PATH", value: ".kube/bin" }],
      }),
      fails: /plugin.*not found/,
    },
    "a plugin that the PATH finds relative to the working directory": {
      files: withPlugin('print({ token: "t0ken" })', { command: "plugin" }),
      env: { PATH: ".kube/bin" },
      fails: /plugin.*(not found|relative to current directory)/,
    },
    "a plugin's certificate": {
      files: withPlugin(`print(${JSON.stringify({ clientCertificateData: alice.cert, clientKeyData: alice.key })})`),
      seen: { user: "alice" },
    },
    "a plugin's arguments and variables, untouched by a shell": {
      files: withPlugin('print({ token: [...process.argv.slice(2), process.env.A, process.env.B].join("|") })', {
        args: ["$HOME; *", "", "'a b'"],
        env: [{ name: "A", value: "$B" }],
      }),
      env: { A: "outer", B: "inherited" },
      seen: { authorization: "Bearer $HOME; *||'a b'|$B|inherited" },
    },
    "a plugin that asks about the cluster": {
      files: {
        ...one(
          { ...main, extensions: [{ name: "client.authentication.k8s.io/exec", extension: { audience: "a" } }] },
          execUser({ provideClusterInfo: true }),
        ),
        ".kube/bin/plugin": plugin("print({ token: JSON.stringify(info.spec) })"),
      },
      seen: {
        authorization: `Bearer ${JSON.stringify({ cluster: { ...main, config: { audience: "a" } }, interactive: false })}`,
      },
    },
    "a token, which outranks a plugin": { files: withPlugin('print({ token: "other" })', {}, token), seen: bearer },
    "a plugin that is not installed": {
      files: one(main, execUser({ command: "no-such-plugin", installHint: "Ask the platform team" })),
      fails: /no-such-plugin.*not found.*Ask the platform team/s,
    },
    "a plugin that fails": { files: withPlugin("process.exit(3)"), fails: /code 3/ },
    "a plugin that needs a terminal": {
      files: withPlugin('print({ token: "t0ken" })', { interactiveMode: "Always" }),
      fails: /standard input is not a terminal/,
    },
  }
  return Object.entries<Record<string, never>>(cases).map(([name, { seen, ...rest }]) => ({
    name,
    ...rest,
    seen: seen && { path: pathIn("default"), ...seen },
  }))
}
