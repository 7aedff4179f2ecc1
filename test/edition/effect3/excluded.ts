/** The tests that the main edition leaves out. */
export const EXCLUDED = [{ file: "test/edition/effect4/**", reason: "They are written in Effect 4's own API." }]
