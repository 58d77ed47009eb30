// The built page's first script. It unpacks the other, which the page's policy knows by its hash.
try {
  const binary = atob(document.getElementById("rebuke-packed")?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.type = "module";
  script.id = "rebuke-unpacked";
  script.textContent = await new Response(stream).text();
  document.body.append(script);
} catch {
  document.body.textContent =
    "This page cannot start. Its file may be cut short, so get it again, or try a newer browser.";
}
