// What kubectl makes of each text. parse.test.ts holds the parser to these, and kubectl.cluster.test.ts holds kubectl.

export const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

const words = (text) => text.split(" ")
const all = (text, value) => words(text).map((word) => [word, value])

/** A value as it is written after `value: `, and as it is read. */
export const VALUES = [
  ...all("y Y yes Yes YES on On ON true True TRUE", true),
  ...all("n N no No NO off Off OFF false False FALSE", false),
  ...all("~ null Null NULL ", null),
  ...words(
    "yEs oN tRUE nULL nil 12:30 1:2:3 190:20:30.15 2001-12-14 2001-12-14T21:59:43.10-05:00 1.2.3 10.0.0.1 0x 0xG 0b2 0o8 _1 " +
      "1e 1e400 e3 . .. +. ._5 .5_ 1,000 500m 1Gi 0x1p4 0x1.8 inf NaN .Nan -.nan = << 0xFFFFFFFFFFFFFFFFF --1 a#b ١٢",
  ).map((text) => [text, text]),
  ...all("420 +420 0644 0o644 0O644 0x1A4 0X1a4 0b110100100 4_2_0 420_ 0_644 420. 420.0 4.2e2 42E+1 .42e3 +_420", 420),
  ...all("-8 -010 -0x8 -0b1000 -08", -8),
  ...all("0 00 -0 0.0 0e0 1e-400", 0),
  ["0999", 999],
  ["010.5", 10.5],
  ["1.10", 1.1],
  ["-.5", -0.5],
  [".2_5", 0.25],
  ["1234e56", 1.234e59],
  ["9007199254740991", 9007199254740991],
  ["99999999999999999999", 1e20],
  ['"on"', "on"],
  ["'0644'", "0644"],
  ["'it''s'", "it's"],
  ['"\\x41\\u00e9\\U0001F642\\t\\e\\0\\N\\_"', "Aé🙂\t\u001b\0\u0085\u00a0"],
  ["żółć 🙂 # comment", "żółć 🙂"],
  ["a\n  b\n\n  c", "a b\nc"],
  ['"a\n  b\\\n  c"', "a bc"],
  ["|\n  a\n   b\n", "a\n b\n"],
  ["|-\n  on\n", "on"],
  ["|+\n  a\n", "a\n\n"],
  ["|2\n    a\n", "  a\n"],
  [">\n  a\n  b\n\n  c\n", "a b\nc\n"],
  ["|\n  ---\n  a: 1", "---\na: 1\n"],
  ["!!str 12", "12"],
  ["! 12", "12"],
  ['!!int "0x10"', 16],
  ["!!float 1", 1],
  ['!!bool "yes"', true],
  ["!!null ~", null],
  ["!!binary aGk=", "hi"],
  ["!!timestamp 2001-12-14", "2001-12-14"],
  ["!custom 12", "12"],
  ["!custom {a: 1}", { a: 1 }],
  ["!!set {a, b}", { a: null, b: null }],
  ["!!omap [a: 1]", [{ a: 1 }]],
  ["[a, b: c, {d}, ]", ["a", { b: "c" }, { d: null }]],
  ["[\n  a,\n  b\n]", ["a", "b"]],
  // Within brackets and quotes, indentation does not matter
  ['[\n"a",\nb\nc\n]', ["a", "b c"]],
  ["\n  a: {b: [1,\n 2\n  ],\n  c: 3\n}\n  d: |\n    e", { a: { b: [1, 2], c: 3 }, d: "e\n" }],
  ["\n  - 'a\n  b\n\n'\n  - \"c\nd\"\n  - e", ["a b\n", "c d", "e"]],
  ["[http://a:80/b, a:b]", ["http://a:80/b", "a:b"]],
  ["\n- a\n-\n- - b", ["a", null, ["b"]]],
  // Keys
  ["{on: 1, n: 2, 'y': 3}", { true: 1, false: 2, y: 3 }],
  ["{0644: a, 0x10: b, 1_000: c, 9007199254740993: d}", { 420: "a", 16: "b", 1000: "c", "9007199254740993": "d" }],
  ["{1.0: a, 1.10: b, 3.141592653589: c, 1e6: d}", { 1: "a", 1.1: "b", 3.1415927: "c", "1e+06": "d" }],
  ["{1e5: a, 0.00001: b, 1e21: c, .inf: d}", { 100000: "a", "1e-05": "b", "1e+21": "c", ".inf": "d" }],
  ["{2001-12-14: a, 12:30: b, '': c}", { "2001-12-14": "a", "12:30": "b", "": "c" }],
  ["{__proto__: {a: 1}, constructor: 2}", JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}')],
  ["\n  ? a\n  : b", { a: "b" }],
  // Repeated keys
  ["{a: 1, a: 2}", { a: 2 }],
  ["{a: {b: 1}, a: {c: 2}}", { a: { c: 2 } }],
  ["{yes: 1, on: 2}", { true: 2 }],
  // Aliases and merges
  ["[&a 1, *a, &a 2, *a]", [1, 1, 2, 2]],
  ["[&a 1, &b [*a], &a 2, *b]", [1, [1], 2, [1]]],
  ["[&k key, {*k : 1}]", ["key", { key: 1 }]],
  ["{<<: {a: 1, b: 1}, a: 2}", { a: 2, b: 1 }],
  ["{a: 2, <<: {a: 1}}", { a: 1 }],
  ["{<<: [{a: 1}, {a: 2, b: 2}]}", { a: 1, b: 2 }],
  ["{<<: {a: 1}, <<: {a: 2}}", { a: 2 }],
  ["{<<: {<<: {a: 1}, b: {c: 1}}, b: {d: 2}}", { a: 1, b: { d: 2 } }],
  ["[&a {b: 1}, {<<: *a, c: 2}]", [{ b: 1 }, { b: 1, c: 2 }]],
  ["{<<: {__proto__: 1}}", JSON.parse('{"__proto__": 1}')],
  ["{'<<': {a: 1}}", { "<<": { a: 1 } }],
]

/** Values that kubectl refuses, with what our message says. */
export const BAD_VALUES = [
  [".inf", "no infinity"],
  ["[-.INF]", "no infinity"],
  [".NaN", "no infinity"],
  ["{~: 1}", "a key is null"],
  ["{[a]: 1}", "a key is null or a list"],
  ["{{ .Values.image }}", "render it first"],
  ["*hunter2", "no anchor"],
  ["&a [*a]", "inside the value"],
  ["{<<: hunter2}", "<< needs a mapping"],
  ["!!int hunter2", "does not fit its tag"],
  ["!!binary hunter2!", "does not fit its tag"],
  ["@hunter2", "reserved character"],
  ["hunter2: b", "a mapping cannot start here"],
  ['"hunter2', "a closing quote is missing"],
  ['"\\Uhunter2"', "backslash"],
  ["|hunter2", "unexpected text"],
  ["'a' hunter2", "unexpected text"],
  ["[hunter2", "end with a ]"],
  ["hunter2\u001b", "control character"],
]

const yaml = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`
const json = (name, indent = 0) =>
  JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } }, null, indent)

/** Whole texts, and the names of the ConfigMaps in them. */
export const STREAMS = [
  ["several documents", `${yaml("a")}---\n${yaml("b")}`, "a b"],
  ["empty documents", `---\n---\n# nothing\n---\n${yaml("a")}---\nnull\n---\n~\n--- # last\n${yaml("b")}---\n`, "a b"],
  ["end markers", `${yaml("a")}...\n---\n${yaml("b")}...\n`, "a b"],
  ["CRLF", `${yaml("a")}---\n${yaml("b")}`.replaceAll("\n", "\r\n"), "a b"],
  ["byte order marks of joined files", `\ufeff${yaml("a")}---\n\ufeff${yaml("b")}`, "a b"],
  ["an indented document", yaml("a").replace(/^/gm, "  "), "a"],
  ["JSON with tabs", json("a", "\t"), "a"],
  ["JSON lines", `${json("a")}\n${json("b")}\n${json("c")}`, "a b c"],
  ["JSON with nothing between", `${json("a")}${json("b", 2)} ${json("c", 2)}\n\n  ${json("d", 2)}`, "a b c d"],
  ["JSON, then YAML", `${json("a")}\n---\n${yaml("b")}`, "a b"],
  ["YAML, then JSON", `${yaml("a")}---\n${json("b")}`, "a b"],
  ["YAML in braces", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a},}", "a"],
  ["JSON escapes", json("a").replace('"a"', '"\\u0061"').replace(/}$/, ',"x":"\\/\\ud83d\\ude42"}'), "a"],
  ["a List", `apiVersion: v1\nkind: List\nitems:\n- ${json("a")}\n- ${json("b")}\n---\n${yaml("c")}`, "a b c"],
  ["items with no kind", "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}", "a"],
  [
    "empty lists",
    `{apiVersion: v1, kind: List, items: []}\n---\napiVersion: v1\nkind: List\nitems:\n---\n${yaml("a")}`,
    "a",
  ],
]

/** Whole texts that kubectl refuses, with the document, the line and what our message says. */
export const BAD_STREAMS = [
  [`${yaml("a")}---\n---\n# b\napiVersion: v1\nmetadata: {name: b}`, 3, 8, "the object has no kind"],
  ["kind: ConfigMap\nmetadata: {name: a}", 1, 1, "the object has no apiVersion"],
  ["apiVersion: 1\nkind: ConfigMap", 1, 1, "apiVersion must be text"],
  [`apiVersion: v1\nkind: List\nitems:\n- ${json("a")}\n- metadata: {name: b}`, 1, 5, "the object has no kind"],
  ["apiVersion: v1\nkind: List\nitems: 3", 1, 1, "items must be a list"],
  [`${json("a")}\n${json("b")}\n{"apiVersion": "v1"}`, 3, 3, "the object has no kind"],
  [`${json("a")}\n${json("b")}\n{"apiVersion": `, 3, 3, "not valid YAML or JSON"],
  [`[${json("a")}]`, 1, 1, "but found a list"],
  [`${yaml("a")}---\nhunter2`, 2, 6, "but found a single value"],
  [yaml("123"), 1, 4, "metadata.name must be text"],
  [`${yaml("a")}  namespace: no`, 1, 4, "metadata.namespace must be text"],
  [`${yaml("a")}  labels:\n    version: 1.0`, 1, 6, 'metadata.labels["version"] must be text'],
  [`${yaml("a")}data:\n\ta: hunter2`, 1, 6, "a tab is used to indent"],
  [`${yaml("a")}data:\n    a: b\n  c: hunter2`, 1, 7, "same column"],
  [`${yaml("a")}x: &x 1\n---\n${yaml("b")}x: *x`, 2, 11, "no anchor"],
]
