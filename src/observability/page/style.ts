export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --text: #1b2130; --faint: #5d6679; --line: #dfe2e8;
  --good: #17753c; --bad: #c22532; --warn: #8f5a00; --busy: #1f5fd1;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #10131a; --card: #191e28; --text: #e4e8f0; --faint: #97a1b5; --line: #2c3342;
    --good: #5bcb86; --bad: #ff8189; --warn: #e8b455; --busy: #7db0ff;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
a { color: var(--busy); text-decoration: none; }
a:hover, a[aria-current] { text-decoration: underline; }
h1, h2, h3, p, ol, ul { margin: 0; padding: 0; list-style: none; }
h1 { font-size: 16px; }
h1 a { color: inherit; }
h2 { font-size: 17px; }
h3 { margin: 18px 0 4px; color: var(--faint); font-size: 11px; letter-spacing: .07em; text-transform: uppercase; }
code { font: 12.5px/1.5 ui-monospace, monospace; }
code, h2, p, li { overflow-wrap: anywhere; unicode-bidi: isolate; }

header { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 14px; padding: 10px 20px; background: var(--card); border-bottom: 1px solid var(--line); }
form { display: flex; flex-wrap: wrap; gap: 6px; margin-left: auto; }
input, select, button { max-width: 220px; padding: 5px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; }
button { border-color: var(--busy); background: var(--busy); color: var(--card); font-weight: 600; cursor: pointer; }
#gone { padding: 10px 20px; background: var(--bad); color: var(--card); }
#gone:not([hidden]) + main { opacity: .55; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); align-items: start; gap: 0 16px; max-width: 1500px; margin: auto; padding: 16px 20px; }
@media (max-width: 860px) {
  main { grid-template-columns: minmax(0, 1fr); }
  #story:has(h2) { order: -1; }
}
section { margin-bottom: 16px; padding: 16px 18px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }

.good { --tone: var(--good); } .bad { --tone: var(--bad); } .warn { --tone: var(--warn); } .busy { --tone: var(--busy); }
.faint, #server { color: var(--faint); }
.badge { padding: 1px 8px; border-radius: 10px; background: color-mix(in srgb, var(--tone, var(--faint)) 14%, transparent); color: var(--tone, var(--faint)); font-size: 12px; font-weight: 600; white-space: nowrap; }
.line { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 8px; }
.end { margin-left: auto; color: var(--faint); font-size: 12.5px; font-variant-numeric: tabular-nums; }
.rows > li { padding: 5px 0; border-top: 1px solid var(--line); }
.error { display: block; max-height: 9em; overflow: auto; color: var(--bad); white-space: pre-wrap; }
.warning { margin-top: 6px; padding: 6px 10px; border-left: 3px solid var(--warn); border-radius: 4px; background: color-mix(in srgb, var(--warn) 9%, transparent); }
.counts { display: grid; grid-template-columns: repeat(4, 1fr); gap: 8px; margin-top: 12px; }
.counts li { padding: 6px 10px; border-radius: 8px; background: var(--page); color: var(--faint); }
.counts b { display: block; color: var(--tone, var(--text)); font-size: 20px; }

.axis { position: relative; height: 26px; margin: 6px 0 2px; border-radius: 5px; background: var(--page); }
.axis i { position: absolute; top: 4px; bottom: 4px; min-width: 4px; border-radius: 2px; background: var(--tone, var(--faint)); }
.runs { margin: 12px 0 0 5px; }
.runs > li { position: relative; padding: 0 0 14px 18px; border-left: 2px solid var(--line); }
.runs > li:last-child { padding-bottom: 0; border-color: transparent; }
.runs > li::before { content: ""; position: absolute; top: 4px; left: -7px; width: 12px; height: 12px; border-radius: 50%; background: var(--tone, var(--faint)); }
.fact { display: grid; grid-template-columns: 62px minmax(0, 1fr); align-items: baseline; margin-top: 2px; }
.fact > span { color: var(--faint); font-size: 12.5px; }
`
