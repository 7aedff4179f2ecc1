/** What the scenario reports on every runtime and either server. */
export const expected = {
  watching: { changes: ["Added plain", "Updated żółć 🙂", "Deleted żółć 🙂"], stored: 0 },
  resyncing: ["Added quiet", "Resync quiet"],
  merging: { types: ["Sealed", "Signed"], standalone: "HI" },
  publishing: { addresses: ["192.0.2.1", "192.0.2.2"], rewritten: false },
  controlling: { ready: "True", repaired: "hello", owner: "Greeting", cleaned: ["hello"], gone: "NotFound" },
  deploying: { immutable: true, selected: true, size: "1536Mi" },
  admitting: { patch: [{ op: "add", path: "/data", value: { mood: "🙂" } }], counted: true },
  validating: [["spec.code"], ["spec"], []],
  operating: {
    kind: "Deployment",
    replicas: 0,
    lines: 0,
    evicted: "NotFound",
    token: '"<redacted>"',
    deleted: ["web"],
  },
}
