import { stringify } from "yaml"
import { base64, config, execUser, inline, trusted } from "./files.js"
import { authority } from "./servers.js"

export const SECRET = "s3cr3t-T0ken.9f8e7d"
const alice = authority.client("alice", "dev")
const bob = authority.client("bob", "dev")

/** Files that kubectl refuses too, each with what our message must say. */
export const makeRefusals = (server) => {
  const cluster = { server, ...trusted }
  const good = config(cluster, { token: SECRET })
  const yaml = stringify(good)
  const withCluster = (fields) => config({ ...cluster, ...fields }, { token: SECRET })
  const withUser = (user) => config(cluster, user)
  return Object.entries({
    "an unclosed quote": [yaml.replace(SECRET, `"${SECRET}`), /not valid YAML or JSON: .* at line \d+, column \d+/],
    "a tab for indentation": [yaml.replace("      token", "\ttoken"), /a tab is used to indent.* at line/],
    "a stray colon": [yaml.replace(SECRET, `${SECRET}: x`), /at line \d+/],
    "a token read as an alias": [yaml.replace(SECRET, `*${SECRET}`), /alias/],
    "a Markdown fence": [`\`\`\`yaml\n${yaml}\`\`\`\n`, /not valid YAML or JSON: .* at line 1,/],
    "cut-off JSON": [JSON.stringify(good).slice(0, -40), /not valid YAML or JSON/],
    "bytes that are not UTF-8": [Buffer.from(`${yaml}x: é\n`, "latin1"), /not UTF-8/],
    "a file that is only a token": [SECRET, /expected a mapping/],
    "another kind of manifest": [{ ...good, kind: "Pod" }, /kind: expected Config/],
    "a number for a name": [config(cluster, {}, { namespace: 123 }), /namespace: expected a string; put it in quotes/],
    "a quoted boolean": [withCluster({ "insecure-skip-tls-verify": "false" }), /verify: expected true or false/],
    "a name defined twice": [{ ...good, users: [...good.users, ...good.users] }, /"u" is defined twice/],
    "an unknown context": [{ ...good, "current-context": "gone" }, /no context named "gone" \(found: "x"\)/],
    "an authority and no verification": [withCluster({ "insecure-skip-tls-verify": true }), /cannot be combined/],
    "both forms of the authority": [withCluster({ "certificate-authority": "config" }), /together with/],
    "a missing authority": [config({ server, "certificate-authority": "ca.crt" }), /ca\.crt \(ENOENT\)/],
    "the output of `config view`": [withCluster({ "certificate-authority-data": "DATA+OMITTED" }), /--raw/],
    "an unknown kind of proxy": [withCluster({ "proxy-url": `ftp://u:${SECRET}@127.0.0.1` }), /proxy-url: expected/],
    "a certificate without its key": [
      withUser({ "client-certificate-data": base64(alice.cert) }),
      /client-key: is miss/,
    ],
    "someone else's key": [withUser(inline({ ...alice, key: bob.key })), /client-key-data: does not belong/],
    "a key where its path belongs": [
      withUser({ "client-certificate-data": base64(alice.cert), "client-key": base64(alice.key) }),
      /client-key: cannot read it: expected a path/,
    ],
    "a missing token file": [withUser({ tokenFile: "token" }), /tokenFile: cannot read .*token \(ENOENT\)/],
    "a token and a password": [withUser({ token: SECRET, username: "u", password: SECRET }), /username: cannot be/],
    "groups without a user to impersonate": [withUser({ "as-groups": ["a"] }), /as-groups: needs a user/],
    "a plugin without a command": [withUser(execUser({ command: "" })), /exec.command: is missing/],
    "a v1alpha1 plugin": [
      withUser(execUser({ apiVersion: "client.authentication.k8s.io/v1alpha1" })),
      /apiVersion: exp/,
    ],
    "a v1 plugin without interactiveMode": [withUser(execUser({ interactiveMode: null })), /interactiveMode: expected/],
    "a removed auth provider": [
      withUser({ "auth-provider": { name: "gcp", config: { "access-token": SECRET } } }),
      /auth-provider: is not supported/,
    ],
  }).map(([name, [file, fails]]) => ({ name, files: { ".kube/config": file }, fails }))
}

/** Each has a part in the files above, and none may be shown. */
export const secrets = [SECRET, alice.key.split("\n")[2], base64(alice.key).slice(100, 130)]
