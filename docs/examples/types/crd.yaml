apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Backup, plural: backups }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [mode]
              properties:
                mode: { type: string, enum: [Full, Incremental] }
                keep: { x-kubernetes-int-or-string: true, description: "How many to keep, or for how long." }
                schedule: { type: string, nullable: true }
                tags: { type: object, additionalProperties: { type: string } }
