import { join } from "node:path"
import * as Either from "effect/Either"
import { refuse } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"

type Flags = ReadonlyArray<string>

/** Where one control plane lives. */
export interface Site {
  readonly folder: string
  readonly ports: Readonly<Record<"etcd" | "peer" | "apiServer" | "controllerManager", number>>
}

const nameOf = (flag: string): string => flag.replace(/=.*/s, "").replaceAll("_", "-")

/** Where we look for the programs, and what keeps them off the network. */
const FIXED = ["--bind-address", "--secure-port"]

export const checkFlags = (field: string, flags: Flags = []): Either.Either<Flags, InvalidInput> => {
  for (const name of flags.map(nameOf)) {
    if (FIXED.includes(name))
      return refuse(field, `${name} cannot be changed, since the control plane stays on a free loopback port`)
    if (!/^--\w[\w-]*$/.test(name)) return refuse(field, `expected --name or --name=value, not ${JSON.stringify(name)}`)
  }
  return Either.right(flags)
}

/** A default is left out, not followed by its override, because Kubernetes adds up the values of a repeated list flag. */
export const override = (defaults: Flags, given: Flags): Flags => {
  const names = new Set(given.map(nameOf))
  return [...defaults.filter((flag) => !names.has(nameOf(flag))), ...given]
}

export const etcdFlags = ({ folder, ports }: Site, member: string): Flags => [
  `--name=${member}`,
  `--data-dir=${join(folder, "etcd")}`,
  `--listen-client-urls=http://127.0.0.1:${ports.etcd}`,
  `--advertise-client-urls=http://127.0.0.1:${ports.etcd}`,
  `--listen-peer-urls=http://127.0.0.1:${ports.peer}`,
  `--initial-advertise-peer-urls=http://127.0.0.1:${ports.peer}`,
  `--initial-cluster=${member}=http://127.0.0.1:${ports.peer}`,
  "--unsafe-no-fsync",
  // A lone member still waits out an election before it serves.
  "--heartbeat-interval=20",
  "--election-timeout=100",
]

const serving = (folder: string, port: number): Flags => [
  "--bind-address=127.0.0.1",
  `--secure-port=${port}`,
  `--tls-cert-file=${join(folder, "server.crt")}`,
  `--tls-private-key-file=${join(folder, "server.key")}`,
]

export const apiServerFlags = ({ folder, ports }: Site): Flags => [
  ...serving(folder, ports.apiServer),
  `--etcd-servers=http://127.0.0.1:${ports.etcd}`,
  "--advertise-address=127.0.0.1",
  "--endpoint-reconciler-type=none",
  "--service-cluster-ip-range=10.96.0.0/16",
  `--client-ca-file=${join(folder, "ca.crt")}`,
  `--token-auth-file=${join(folder, "tokens.csv")}`,
  "--authorization-mode=RBAC",
  "--disable-admission-plugins=ServiceAccount",
  `--service-account-key-file=${join(folder, "service-account.key")}`,
  `--service-account-signing-key-file=${join(folder, "service-account.key")}`,
  "--service-account-issuer=https://kubernetes.default.svc",
]

export const controllerManagerFlags = ({ folder, ports }: Site): Flags => [
  ...serving(folder, ports.controllerManager),
  `--kubeconfig=${join(folder, "kubeconfig")}`,
  "--leader-elect=true",
  // The short names are the only ones before 1.28, and later versions keep them as aliases.
  "--controllers=garbagecollector,namespace,deployment,replicaset",
]
