#!/usr/bin/env node
import { runAndExit } from "../command.js"
import { run } from "./command.js"

await runAndExit(run)
