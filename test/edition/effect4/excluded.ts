/** The tests that this edition leaves out: whole files, or those of a file whose names match `test`. */
export const EXCLUDED = [
  { file: "test/compatibility/**", reason: "The release was on Effect 3." },
  { file: "test/effect-schema/**", reason: "`@effect/schema` exists only for Effect 3." },
  { file: "test/layering.test.ts", reason: "It checks the source as it is written." },
  {
    file: "test/docs/**",
    reason: "The manual is written for Effect 3. The package suite checks its Effect 4 examples.",
  },
  {
    file: "test/controller/types.test.ts",
    reason: "Its program is text. The package suite has it in Effect 4's form.",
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
]
