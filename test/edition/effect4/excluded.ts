/** The tests that this edition leaves out: whole files, or those of a file whose names match `test`. */
export const EXCLUDED = [
  { file: "test/compatibility/**", reason: "The release was on Effect 3." },
  { file: "test/effect-schema/**", reason: "`@effect/schema` exists only for Effect 3." },
]
