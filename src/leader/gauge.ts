import type { GaugeSeries } from "../internal/gauges.js"

/** The telemetry plugin sets it, from the Lease's `Leadership` events. */
export const gaugeOfLease = (lease: string): GaugeSeries => ["leader_election_master_status", { name: lease }]
