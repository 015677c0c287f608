/**
 * The element that inflates and runs a script once the page has loaded. `body` rather than the shorter `svg`,
 * which would take room on the page; `eval` as a callback runs the script in the global scope.
 */
export function inflatingTag(fetchCall: string, response = "t", quotes = `"'`): string {
  const [outer, inner] = quotes;
  const inflated = `${response}.body.pipeThrough(new DecompressionStream(${inner}deflate-raw${inner}))`;
  return `<body onload=${outer}${fetchCall}.then(${response}=>new Response(${inflated}).text()).then(eval)${outer}`;
}

/** The empty URL is the page's own. */
export const FETCH_SELF = "fetch``";
