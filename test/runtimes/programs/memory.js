import { run } from "./portable.js"

console.log(JSON.stringify(await run()))
