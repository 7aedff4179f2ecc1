import { STARTER } from "../../edition/effect3/starter.js"
import { stringAt } from "../../internal/json.js"
import { toYaml } from "../manifests/yaml.js"
import type { Names } from "./names.js"
import { sourcesOf } from "./sources.js"

type Fields = Readonly<Record<string, string>>

export interface PackageJson {
  readonly name: string
  readonly private: boolean
  readonly type: string
  readonly scripts: Fields
  readonly dependencies: Fields
  readonly devDependencies: Fields
}

/** `sdk` is effect-kube's own package.json. The project gets the versions that effect-kube is tested with. */
export const packageJsonOf = ({ name }: Names, sdk: unknown, dependency: string): PackageJson => {
  const tested = (...packages: ReadonlyArray<string>): Fields =>
    Object.fromEntries(packages.map((one) => [one, `^${stringAt(sdk, "devDependencies", one)}`]))
  return {
    name: `${name}-operator`,
    private: true,
    type: "module",
    scripts: {
      start: "tsx src/main.ts",
      dev: "effect-kube dev",
      test: "tsc && vitest run",
      build: "tsc && node build.js",
      plan: "tsx src/plan.ts",
      manifests: "effect-kube manifests",
    },
    dependencies: { ...tested(...STARTER.dependencies), "effect-kube": dependency },
    devDependencies: tested("@effect/vitest", "@types/node", "esbuild", "tsx", "typescript", "vitest"),
  }
}

const TSCONFIG = {
  compilerOptions: {
    target: "es2022",
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ["src", "test"],
}

const BUILD = `import { build } from "esbuild"

// One file with only the code that is used takes less than half the memory of loading node_modules.
await build({
  entryPoints: ["src/main.ts"],
  outfile: "dist/main.mjs",
  bundle: true,
  platform: "node",
  format: "esm",
  // CommonJS packages call \`require\`, which an ES module lacks.
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  // A package with native code, or with files that it reads, goes here, and must be installed in the image.
  external: [],
})
`

const DOCKERFILE = `FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm run build

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/dist dist
# A number, so that the kubelet can tell that it is not root.
USER 1000:1000
CMD ["node", "dist/main.mjs"]
`

const readme = ({ name, kind }: Names): string => `# ${name}-operator

A Kubernetes operator, built with effect-kube, that keeps a Deployment for each ${kind}.

\`\`\`sh
npm install
npm test    # checks the types, and runs the controller on an API server in memory
\`\`\`

Run it here, on a local control plane and with only its own role. It restarts when \`src\` changes.

\`\`\`sh
npm run dev    # for a cluster of yours, add: -- --context NAME
# In another terminal, after the export that it prints:
kubectl apply -f sample.yaml
npx effect-kube explain ${kind.toLowerCase()}/sample
\`\`\`

Run it in the cluster:

\`\`\`sh
npm run plan    # what this build would change there; it stores nothing
IMAGE=registry.example.com/${name}:1
docker build -t $IMAGE . && docker push $IMAGE
npm run -s manifests -- --image $IMAGE | kubectl apply -f -
\`\`\`

Its role follows from the controller's options. Add what a handler calls by itself to \`permissions\` in \`src/deploy.ts\`.
`

const sample = ({ kind, group }: Names): string =>
  toYaml({ apiVersion: `${group}/v1`, kind, metadata: { name: "sample" }, spec: { image: "nginx", replicas: 1 } })

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** Every text file of a new project, by path. */
export const filesOf = (names: Names, packageJson: PackageJson): Record<string, string> => ({
  "package.json": json(packageJson),
  "tsconfig.json": json(TSCONFIG),
  "build.js": BUILD,
  ...sourcesOf(names),
  "sample.yaml": sample(names),
  Dockerfile: DOCKERFILE,
  ".dockerignore": ".git\ndist\nnode_modules\n",
  ".gitignore": "dist\nnode_modules\n",
  "README.md": readme(names),
})
