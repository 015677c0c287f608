// These effects listen on the body, which in Firefox no pointer can reach while it is empty.
{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body { min-height: 100vh }");
  document.adoptedStyleSheets = [sheet];
}
