export const GALLERY_STYLE = `
@media (prefers-reduced-motion: no-preference) { html { scroll-behavior: smooth } }
body { background: radial-gradient(90% 560px at 18% 0, light-dark(#ffe6cc, #3a1a08), transparent) no-repeat var(--page) }
header, main, footer { max-width: 1720px; margin: auto; padding-inline: clamp(16px, 4vw, 72px) }
.top { display: flex; justify-content: space-between; align-items: center; height: 72px }
.top .links { margin: 0; flex-wrap: nowrap; white-space: nowrap }
.brand { font: 700 18px var(--mono); letter-spacing: -0.03em; display: flex; gap: 9px; align-items: center }
.brand::before { content: ""; width: 20px; height: 19px; border: 6px solid var(--accent); border-bottom: 0;
  border-radius: 10px 10px 0 0; box-sizing: border-box }
h1 { margin-top: clamp(8px, 3vh, 48px); font-size: clamp(32px, 4.2vw, 68px); line-height: 1.08; letter-spacing: -0.035em }
h1 em { font-style: normal; color: var(--accent) }
.lead { max-width: 78ch; margin-top: 14px; font-size: clamp(16px, 1.15vw, 19px); color: var(--soft) }
nav { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 18px; margin-top: 32px }
nav a { color: inherit; text-decoration: none; max-width: 420px }
nav span { display: flex; justify-content: space-between; align-items: baseline; margin: 8px 2px 0 }
.poster { display: block; width: 100%; aspect-ratio: 16 / 10; object-fit: cover; background: #08070a }
nav .poster { border-radius: 10px; outline: 1px solid var(--line); transition: translate 0.15s, box-shadow 0.15s }
nav a:hover .poster { translate: 0 -3px; box-shadow: 0 10px 28px #0005 }

article { display: grid; grid-template-columns: minmax(0, 12fr) minmax(0, 13fr); gap: clamp(20px, 2.4vw, 44px);
  margin-top: 44px; padding-top: 40px; border-top: 1px solid var(--line); scroll-margin-top: -16px }
.show { display: grid; gap: 10px; align-content: start }
.title { display: flex; flex-wrap: wrap; gap: 0 20px; justify-content: space-between; align-items: baseline }
h2 { font-size: 30px; line-height: 1.2; letter-spacing: -0.025em }
.title strong { font: 700 26px/1 var(--mono); letter-spacing: -0.04em; color: var(--accent) }
.credit { font-size: 13.5px }
.links { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 4px }
.button { padding: 6px 14px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: inherit;
  font-size: 14px; text-decoration: none }
.button:hover { border-color: var(--accent) }
.primary { background: var(--accent); border-color: var(--accent); color: var(--page); font-weight: 600 }
footer { padding-block: 64px; text-align: center }

.stage { position: relative; overflow: hidden; border-radius: 12px; background: #08070a; outline: 1px solid var(--line) }
.stage iframe { position: absolute; top: 0; left: 0; border: 0; background: #fff; color-scheme: light; transform-origin: 0 0 }
.stage .poster { position: relative; z-index: 1; pointer-events: none; transition: opacity 0.4s }
.stage:fullscreen .poster { height: 100% }
.showing .poster { opacity: 0 }
.prompt { position: absolute; z-index: 2; top: 50%; left: 50%; translate: -50% -50%; padding: 12px 22px; border-radius: 99px;
  background: #000c; color: #fff; border: 1px solid #fff5; font-weight: 600; white-space: pre }
.showing .prompt { display: none }
.controls, .resolution { display: flex; flex-wrap: wrap; gap: 2px; align-items: center; font-size: 13px }
.controls { margin-top: 6px }
.resolution { margin-left: auto }
.resolution span { margin-right: 6px }
.controls button, .tabs button { padding: 3px 10px; border: 0; border-radius: 6px; background: none; color: var(--soft) }
.toggle { min-width: 52px }
.controls button:hover, .tabs button:hover, button[aria-pressed="true"]:is(.controls *, .tabs *) { background: var(--line); color: var(--ink) }

.source { display: flex; flex-direction: column; min-height: 480px; overflow: hidden }
.tabs { display: flex; flex-wrap: wrap; gap: 2px; padding: 8px; border-bottom: 1px solid var(--line); font: 12px/1.6 var(--mono) }
.tabs button { padding-inline: 8px }
.tabs small { margin-left: 5px; font-size: 11px; color: var(--accent) }
.panes { position: relative; flex: 1 }
.panes section { position: absolute; inset: 0; overflow: auto; outline-offset: -2px }
.panes h3 { position: sticky; z-index: 1; top: 0; padding: 5px 16px; background: var(--page); font: 600 12px var(--mono) }
.panes .code { font-size: clamp(11.5px, 0.68vw, 13px) }
.panes .minified { padding: 12px 16px }
.key { display: flex; flex-wrap: wrap; gap: 0 16px; justify-content: space-between; padding: 7px 14px; font-size: 12.5px;
  border-top: 1px solid var(--line) }
.key label, .key label span { display: flex; gap: 7px; align-items: center; cursor: pointer }
.key label span { gap: 2px }
.key input { margin: 0; accent-color: var(--accent) }
.key i { width: 14px; height: 10px }
.source:not(:has(input:checked)) .panes [data-heat] { background: none }
@media (max-width: 480px) { .top .button { padding-inline: 9px; font-size: 13px } }
@media (max-width: 900px) { article { grid-template-columns: minmax(0, 1fr) } }
`;
