import { Redacted } from "effect"
import type { Kinds } from "effect-kube"
import type { Container } from "effect-kube/kinds/CoreV1"
import type { Backup, Database } from "./resource.js"

const podLabelsOf = (db: Database) => ({ "example.com/database": db.metadata.name })

const passwordIn = (variable: string, db: Database) => ({
  name: variable,
  valueFrom: { secretKeyRef: { name: `${db.metadata.name}-password`, key: "password" } },
})

export const hostOf = ({ metadata }: Database): string => `${metadata.name}.${metadata.namespace}.svc`

/** Each call gives another password. `Child.once` keeps the first. */
export const passwordFor = (db: Database) => ({
  metadata: { name: `${db.metadata.name}-password` },
  stringData: { password: Redacted.make(crypto.randomUUID()) },
})

/** The name says where it comes from, so no Database can take the name of another namespace's copy. */
export const copyFor = (db: Database, namespace: string, password: Redacted.Redacted) => ({
  metadata: { name: `${db.metadata.namespace}.${db.metadata.name}`, namespace },
  stringData: { host: hostOf(db), password },
})

export const configFor = (db: Database): Kinds.ConfigMap => {
  const settings = {
    ...db.spec.settings,
    listen_addresses: "*",
    ssl: "on",
    ssl_cert_file: "/tls/tls.crt",
    ssl_key_file: "/tls/tls.key",
  }
  const lines = Object.entries(settings).map(([name, value]) => `${name} = '${value.replace(/['\\]/g, "$&$&")}'\n`)
  return { metadata: { name: `${db.metadata.name}-config` }, data: { "postgresql.conf": lines.sort().join("") } }
}

/** A new `checksum` rolls the Pod. Its claim outlives the Database, as any StatefulSet's does. */
export const serverFor = (db: Database, checksum: string): Kinds.StatefulSet => {
  const { name } = db.metadata
  const { image, storage, tlsSecret, resources, tolerations, affinity } = db.spec
  const postgres: Container = {
    name: "postgres",
    image,
    args: ["-c", "config_file=/config/postgresql.conf"],
    env: [passwordIn("POSTGRES_PASSWORD", db), { name: "PGDATA", value: "/data/postgres" }],
    readinessProbe: { exec: { command: ["pg_isready", "--host=localhost"] } },
    resources,
    volumeMounts: ["data", "config", "tls"].map((name) => ({ name, mountPath: `/${name}` })),
  }
  const volumes = [
    { name: "config", configMap: { name: `${name}-config` } },
    { name: "tls", secret: { secretName: tlsSecret, defaultMode: 0o640 } },
  ]
  return {
    metadata: { name },
    spec: {
      serviceName: name,
      replicas: 1,
      selector: { matchLabels: podLabelsOf(db) },
      template: {
        metadata: { labels: podLabelsOf(db), annotations: { "example.com/checksum": checksum } },
        spec: { containers: [postgres], volumes, tolerations, affinity, securityContext: { fsGroup: 999 } },
      },
      volumeClaimTemplates: [
        { metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } } },
      ],
    },
  }
}

export const serviceFor = (db: Database): Kinds.Service => ({
  metadata: { name: db.metadata.name },
  spec: { clusterIP: "None", selector: podLabelsOf(db), ports: [{ name: "postgres", port: 5432 }] },
})

export const budgetFor = (db: Database): Kinds.PodDisruptionBudget => ({
  metadata: { name: db.metadata.name },
  spec: { ...db.spec.budget, selector: { matchLabels: podLabelsOf(db) } },
})

/** The Job is named for the time at which it is due, so a restart does not run it again. */
export const backupFor = (db: Database, { target }: Backup, due: number): Kinds.Job => {
  const name = `${db.metadata.name}-${due / 1000}`
  const file = `/backups/${name}.dump`
  const volumeMounts = [{ name: "backups", mountPath: "/backups" }]
  const dump: Container = {
    name: "dump",
    image: db.spec.image,
    command: ["pg_dump", `--host=${hostOf(db)}`, "--username=postgres", "--format=custom", `--file=${file}`],
    env: [passwordIn("PGPASSWORD", db)],
    volumeMounts,
  }
  const pod =
    target.type === "volume"
      ? { containers: [dump], volumes: [{ name: "backups", persistentVolumeClaim: { claimName: target.claim } }] }
      : {
          initContainers: [dump],
          containers: [
            {
              name: "upload",
              image: "amazon/aws-cli",
              args: ["s3", "cp", file, `s3://${target.bucket}/`],
              envFrom: [{ secretRef: { name: target.credentials } }],
              volumeMounts,
            },
          ],
          volumes: [{ name: "backups", emptyDir: {} }],
        }
  return { metadata: { name }, spec: { template: { spec: { ...pod, restartPolicy: "Never" } } } }
}
