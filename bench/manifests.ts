// The CPU that reading manifests takes, beside kubectl's. It needs no cluster.
// Run with: npm run build && npx tsx bench/manifests.ts [FILE]. With no file, it makes 12 MB of definitions.
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import process from "node:process"
import * as Effect from "effect/Effect"
import { toYaml } from "../src/cli/manifests/yaml.js"
import { locate } from "../src/host/control-plane/program.js"

const ROUNDS = 5
const SENTENCE = "The name of the object that this field refers to, which must be in the same namespace."

const schemaOf = (depth: number, seed: number): unknown => {
  const description = Array.from({ length: 1 + (seed % 3) }, () => `${SENTENCE} (${seed})`).join("\n")
  if (depth === 0) return seed % 2 ? { description, type: "string" } : { format: "int32", minimum: 0, type: "integer" }
  const fields = Array.from({ length: 5 }, (_, index) => [
    `field${seed % 7}${index}`,
    schemaOf(depth - 1, seed * 5 + index),
  ])
  return { description, properties: Object.fromEntries(fields), required: [`field${seed % 7}0`], type: "object" }
}

const definitions = (bytes: number): string => {
  let text = ""
  for (let index = 0; text.length < bytes; index++) {
    const names = { kind: `Widget${index}`, plural: `widget${index}s` }
    const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schemaOf(4, index) } }]
    text += `---\n${toYaml({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${names.plural}.example.com` },
      spec: { group: "example.com", names, scope: "Namespaced", versions },
    })}`
  }
  return text
}

/** The user and system seconds of a whole process, on all its threads, with its start-up. */
const cpuOf = (command: ReadonlyArray<string>): number => {
  const script = 'TIMEFORMAT="%U %S"; time "$@" > /dev/null'
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], { encoding: "utf8" })
  if (status !== 0) throw new Error(`${command[0]} failed: ${stderr}`)
  const [user = Number.NaN, system = Number.NaN] = stderr.trim().split(/\s+/).slice(-2).map(Number)
  return user + system
}

const median = (values: ReadonlyArray<number>): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0

const folder = mkdtempSync(join(tmpdir(), "manifests-"))
try {
  const file = process.argv[2] ?? join(folder, "definitions.yaml")
  if (process.argv[2] === undefined) writeFileSync(file, definitions(12e6))
  const kubectl = await Effect.runPromise(locate("kubectl"))
  const read = `
    import * as Effect from "effect/Effect"
    import { ManifestFiles } from "effect-kube/manifest-files"
    await Effect.runPromise(ManifestFiles.read(process.argv[1]))`
  // Of kubectl's commands that need no server, `label` does the least besides reading.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    kubectl: cpuOf([kubectl, "label", "--local", "--output=name", `--filename=${file}`, "a=b"]),
    ours: cpuOf([process.execPath, "--input-type=module", "--eval", read, file]),
  }))
  const ratios = rounds.map(({ kubectl, ours }) => ours / kubectl)
  console.log(`${(statSync(file).size / 1e6).toFixed(1)} MB, Node ${process.version}, medians of ${ROUNDS} rounds`)
  console.log(`kubectl      ${median(rounds.map(({ kubectl }) => kubectl)).toFixed(2)} s of CPU`)
  console.log(`effect-kube  ${median(rounds.map(({ ours }) => ours)).toFixed(2)} s of CPU`)
  console.log(
    `ratio        ${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
  )
} finally {
  rmSync(folder, { recursive: true })
}
