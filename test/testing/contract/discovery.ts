export const definition = (group, kind, { names = {}, versions = ["v1"], subresources = {} } = {}) => {
  const plural = names.plural ?? `${kind.toLowerCase()}s`
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } }
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural, ...names },
      versions: versions.map((name, i) => ({ name, served: true, storage: i === 0, schema, subresources })),
    },
  }
}
