#!/usr/bin/env node
import { runAndExit } from "./command.js"
import { run } from "./main.js"

await runAndExit(run)
