/** Inflates what a call fetches and runs it. `eval` as a callback runs the script in the global scope. */
export function inflatingCode(fetchCall: string, response = "t", quote = "'"): string {
  const inflated = `${response}.body.pipeThrough(new DecompressionStream(${quote}deflate-raw${quote}))`;
  return `${fetchCall}.then(${response}=>new Response(${inflated}).text()).then(eval)`;
}

/** The element that does so once the page has loaded. The shorter `svg` would take room on the page. */
export function inflatingTag(fetchCall: string, response = "t", quotes = `"'`): string {
  const [outer, inner] = quotes;
  return `<body onload=${outer}${inflatingCode(fetchCall, response, inner)}${outer}`;
}

/** The empty URL is the page's own. */
export const FETCH_SELF = "fetch``";
