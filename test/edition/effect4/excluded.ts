/** What this edition leaves out: whole files, which are not translated, or the tests of a file whose names match `test`. */
export const EXCLUDED = [
  { file: "test/compatibility/**", reason: "The release was on Effect 3." },
  { file: "test/crd/effect-schema/**", reason: "`@effect/schema` exists only for Effect 3." },
  { file: "test/cli/generate/effect4/**", reason: "They test the translation itself." },
  { file: "docs/examples/durable-object/**", reason: "It uses Effect 3's platform errors, and no test here runs it." },
  { file: "test/layering.test.ts", reason: "It checks the source as it is written." },
  {
    file: "test/kinds/Kinds.cluster.test.ts",
    test: /generated files/,
    reason: "It checks the source as it is written.",
  },
  { file: "test/docs/links.test.ts", reason: "It checks the repository's files." },
  {
    file: "test/docs/examples.test.ts",
    test: /names a file/,
    reason: "The files that the manual copies are written for Effect 3.",
  },
  {
    file: "test/runtimes/{examples.cluster,durableObject.cluster,page.browser}.test.ts",
    reason: "They copy the manual's examples, which are written for Effect 3, into an app. The scenario runs instead.",
  },
  {
    file: "test/package/{install,effect4}.package.test.ts",
    reason: "They pack the repository. `npm run test:package:effect4` does that for this edition.",
  },
  {
    file: "test/observability/opentelemetry.test.ts",
    reason: "It uses Effect 3's exporter. `exporters.test.ts` uses Effect 4's.",
  },
  {
    file: "test/cli/init.test.ts",
    test: /the manual's starter/,
    reason: "The manual shows the main edition's project. The package suite runs this one's.",
  },
  {
    file: "test/testing/simulation/seeds.test.ts",
    test: /^seed \d+, where/,
    reason: "Each was chosen for what its seed draws, and Effect 4 draws other numbers.",
  },
  {
    file: "test/testing/simulation/**/sabotage.slow.test.ts",
    reason: "They expect each fault to show in the first few seeds, and Effect 4 draws other numbers.",
  },
]
