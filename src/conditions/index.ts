export { ConditionMerge, type ConditionMergeService } from "./ConditionMerge.js"
export * as Conditions from "./Conditions.js"
export * as Status from "./Status.js"
