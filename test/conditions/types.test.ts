import { expect, it } from "@effect/vitest"
import { check } from "../docs/check.js"

const program = `
import { Schema } from "effect"
import { CustomResource, Kinds, type Live, Resource, Status } from "effect-kube"

const names = { group: "example.com", version: "v1", kind: "Base", plural: "bases" }
const status = Schema.Struct({ size: Schema.Int, since: Schema.Date, conditions: CustomResource.Conditions })
const Base = CustomResource.make({ ...names, spec: Schema.Struct({}), status })
declare const base: CustomResource.Type<typeof Base>
declare const job: Live<Kinds.Job>
const up = { type: "Ready", status: "True", reason: "Up" } as const

Status.set(Base, base, { size: 1, since: new Date(), conditions: [up] })
Status.set(Base, base, { size: undefined, since: null, conditions: up })
Status.set(Kinds.Job, job, { active: 1, conditions: up })
Status.set(Resource.make(names), base, { anything: 1, conditions: up })
// @ts-expect-error
Status.set(Base, base, { since: "2001-02-03T04:05:06Z" })
// @ts-expect-error
Status.set(Base, base, { unknown: 1 })
// @ts-expect-error
Status.set(Base, base, { conditions: [{ ...up, status: true }] })
// @ts-expect-error
Status.set(Base, job, { size: 1 })
`

it("Status.set takes the decoded types of the resource's status, and no others", { timeout: 300_000 }, () => {
  expect(check([{ file: "status", blocks: [{ language: "ts", line: 1, code: program.split("\n") }] }])).toEqual([])
})
