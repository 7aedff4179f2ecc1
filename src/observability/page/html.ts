/** Its addresses are relative, so that the page also works under a path. */
export const HTML = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>effect-kube</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
</head>
<body>
<header>
  <h1><a href="#">effect-kube</a></h1>
  <span id="server"></span>
  <span id="status" role="status" class="badge">Connecting</span>
  <form id="lookup">
    <select name="controller" aria-label="Controller"></select>
    <input name="key" aria-label="Key" placeholder="namespace/name" required autocomplete="off" spellcheck="false">
    <button>Explain</button>
  </form>
</header>
<p id="gone" role="alert" hidden></p>
<main>
  <div id="controllers"></div>
  <div id="story"></div>
</main>
</body>
</html>
`
