import type { Element, Root } from "hast";
import { join } from "pathe";
import { respellDrawings } from "../../embedded/markup/drawings.ts";
import { dropPadding } from "../../embedded/markup/padding.ts";
import { parseMarkup } from "../../embedded/markup/parse.ts";
import {
  attribute,
  elementsOf,
  elementWith,
  type Placed,
  replace,
  textOf,
} from "../../embedded/markup/tree.ts";
import { shortestMarkup } from "../../embedded/markup/write.ts";
import { viewOf, withStyles } from "../../js/analysis/uses/page-view.ts";
import type { Needs, ReadPage } from "../../packers/packer.ts";
import { PAUSE } from "../../packers/page/staging.ts";
import type { Translated } from "../../program/program.ts";
import { isAttributeRead, type View } from "../../program/view.ts";
import { InputError } from "../../text/input-error.ts";
import { positionIn, type TextFile } from "../../text/text-file.ts";
import type { SourceContext } from "../script.ts";
import { Assets } from "./assets.ts";
import { takeDataScripts } from "./data-scripts.ts";
import { detectsPlaces } from "./detects-places.ts";
import { attributeCodeOf } from "./element-assets.ts";
import { FollowedPage } from "./followed.ts";
import { isImportMap } from "./import-map.ts";
import { takeMainHandler } from "./main-handler.ts";
import { namedElementsIn, namesOf } from "./named-elements.ts";
import { outsideScripts } from "./outside-scripts.ts";
import { withOwnAddresses } from "./own-addresses.ts";
import { PageFile } from "./page-file.ts";
import { textsIn } from "./page-texts.ts";
import { PLACEHOLDER, placeScripts, standIn } from "./place-scripts.ts";
import { otherPositionsIn, positionAround } from "./script-positions.ts";
import { compileScripts, kindOf, liftScriptsFromSvg } from "./scripts.ts";
import { type Seen, Styles } from "./styles.ts";

/** What taking in an element needs to know. */
interface Intake {
  page: PageFile;
  assets: Assets;
  styles: Styles;
  view: View;
  head: Element;
}

/** Reads an HTML entry, with its scripts, styles and assets, into a program and the page around it. */
export async function readPage(path: string, context: SourceContext): Promise<Translated> {
  const page = new PageFile(await context.reader.text(path), { ...context, inPage: true });
  const assets = new Assets(page, context.target === "js13k");
  assets.vocabulary.learnText(page.file.text);
  const { root, doctype } = parsePage(page.file);
  liftScriptsFromSvg(root);

  // Scripts first, since what they do with an image decides where it goes.
  const scripts = await compileScripts(elementsOf(root), page, assets);
  const [{ element: html }] = elementsOf(root);
  const [head, body] = html.children.filter((node) => node.type === "element");
  for (const href of assets.importedSheets)
    head.children.push(elementWith("link", "", { rel: ["stylesheet"], href }));
  const outside = outsideScripts(root, page);
  const written = elementsOf(root);
  const ids = [...new Set(written.flatMap(({ element }) => namesOf(element)))];
  const inline = written.flatMap(({ element }) => handlersOf(element));
  const compiled = scripts.map((script) => script.compiled);
  const followed = new FollowedPage(compiled, { handlers: inline, ids }, context).or(assets.followed);
  const hasUnseenCode = outside.length > 0 || assets.isEntered;
  const view = viewOf(
    followed.pageUses(context.keep.length > 0 || hasUnseenCode || written.some(runsOtherCode)),
  );
  const styles = new Styles(page, assets);
  for (const placed of written)
    await page.at(placed.element, () => takeIn(placed, { page, assets, styles, view, head }));
  const seesAttributes = isAttributeRead(withStyles(view, styles.texts), "style");
  for (const { element } of written) {
    const { style } = element.properties;
    if (typeof style === "string")
      element.properties.style = await page.at(element, () => styles.inAttribute(style, seesAttributes));
  }
  for (const asset of context.assets ?? []) await assets.include(asset);
  await assets.addCached();

  // A lone classic script stays where it is, so needn't be analysed.
  const mayMove =
    scripts.some(({ deferred }) => deferred) ||
    written.filter(({ element }) => element.tagName === "script").length > 1;
  const keepsPlaces = mayMove && (assets.isEntered || detectsPlaces(followed, styles, page.file.text));
  dropBundled(root, [...scripts, ...outside], keepsPlaces);
  const inHandler = takeMainHandler(written, scripts, { page, view, ids });
  const placing = {
    root,
    ids,
    handlers: inline,
    keepsPlaces,
    keepsTimes: keepsPlaces || view.parsing,
    outside,
    hasUnseenCode,
    readsTexts: view.text,
    hasProgram: inHandler !== undefined,
  };
  const {
    program: placed,
    others,
    apart,
    deferred,
  } = await placeScripts(withOwnAddresses(scripts, followed), body, placing, page);
  const handlers = [...written.flatMap(({ element }) => handlersOf(element)), ...others];
  const isAllFollowed = !inHandler && others.length === 0 && !written.some(runsOtherCode);
  const program =
    isAllFollowed && !styles.hasOutsideSheets
      ? takeDataScripts(placed, {
          root,
          page,
          written: { handlers, ids },
          sheets: styles.texts,
          detectsPlaces: (code) =>
            detectsPlaces(new FollowedPage([code], { handlers, ids }, context), styles, page.file.text),
        })
      : placed;
  if (assets.zipped && !inHandler && scripts.length + handlers.length === 0) await refuseTemplate(page);
  const styleTexts = [...styles.texts, ...written.flatMap(({ element }) => stylingOf(element, view))];
  const styledView = withStyles(view, styles.hasOutsideSheets ? undefined : styleTexts);
  dropPadding(root, html, head, body, styledView);
  respellDrawings(root, styledView);
  const position = positionAround(markupOf(root, doctype, page.file), inHandler?.handler);
  const positions = otherPositionsIn(root, doctype, position, view, ids);
  const needs = { deferred, encoding: encodingOf(root, view, styles), positions };
  const elements = namedElementsIn(root);
  const read: ReadPage = {
    doctype,
    ...position,
    handlers,
    texts: textsIn(root),
    ids,
    elements,
    assets: assets.files,
    needs,
  };
  const pictures = [...assets.pictures.shown];
  return {
    ...(inHandler?.program ?? program),
    page: read,
    view: styledView,
    pictures,
    apart,
    guessed: assets.guessed,
  };
}

/** A frame's page may reach into this one, and a template's script runs when it is copied. */
function runsOtherCode(placed: Placed): boolean {
  return (
    /^(?:iframe|object|embed)$/.test(placed.element.tagName) ||
    (placed.inert && kindOf({ ...placed, inert: false }) !== undefined)
  );
}

/** What else in the markup may style it: an editor's mode, styles that a script is to take out, and a `pre` that it may fill. */
function stylingOf(element: Element, { appends, inserts }: View): string[] {
  if (element.tagName === "pre" && (appends || inserts)) return ["white-space:pre"];
  const holdsData =
    element.tagName === "script" && /html|template|css/i.test(attribute(element, "type") ?? "");
  return [attribute(element, "contentEditable") ?? "", holdsData ? textOf(element) : ""];
}

/** The first module stands for them all, and for their import maps and their fallbacks. */
function dropBundled(root: Root, scripts: Placed[], keepsPlaces: boolean): void {
  for (const placed of elementsOf(root)) {
    const { element } = placed;
    const isCode =
      kindOf(placed) || isImportMap(element) || (element.tagName === "script" && element.properties.noModule);
    if (!isCode || scripts.some((script) => script.element === element)) continue;
    replace(placed.parent, element, ...(keepsPlaces ? [standIn()] : []));
  }
}

function encodingOf(root: Root, view: View, styles: Styles): Needs["encoding"] {
  const elements = elementsOf(root).map(({ element }) => element);
  const loadsText = ({ tagName, properties }: Element): boolean =>
    tagName === "script" && properties.src !== undefined && properties.src !== PAUSE;
  if (view.encoding === "utf-8" || styles.loadsSheets || elements.some(loadsText)) return "utf-8";
  const values = [
    ...styles.texts,
    ...elements.flatMap(({ properties }) => Object.values(properties).map(String)),
  ];
  const hasAddress =
    elements.some(({ tagName }) => tagName === "form") ||
    values.some((text) => /\?[^?\n]*[^\0-~]/.test(text));
  return hasAddress ? "addresses" : view.encoding;
}

function markupOf(root: Root, doctype: string, file: TextFile): string {
  const markup = shortestMarkup(root, doctype);
  if (markup !== undefined) return markup;
  throw new InputError(
    "This page has misnested tags, such as a form in a form or a link in a link, whose repair can't be packed. Mend them.",
    positionIn(file, 0),
  );
}

/** Another bundler adds the script to such a page. Without it, the zip would hold no game. */
async function refuseTemplate(page: PageFile): Promise<void> {
  for (const name of ["index.ts", "index.js", "main.ts", "main.js"]) {
    if (!(await page.context.reader.has(join(page.folder, name)))) continue;
    const advice = `If ${name} is the game, add <script type="module" src="${name}"></script>.`;
    throw new InputError(`This page loads no script. ${advice}`, positionIn(page.file, 0));
  }
}

function parsePage(file: TextFile): ReturnType<typeof parseMarkup> {
  try {
    const parsed = parseMarkup(file.text);
    if (elementsOf(parsed.root).every(({ element }) => element.tagName !== "frameset")) return parsed;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError("This page's elements are nested too deeply.", positionIn(file, 0));
  }
  throw new InputError(
    "A page of frames can't be packed.",
    positionIn(file, Math.max(0, file.text.search(/<frameset/i))),
  );
}

/** Puts into the page what an element loads. */
async function takeIn(placed: Placed, intake: Intake): Promise<void> {
  const { element, parent } = placed;
  const { tagName, properties } = element;
  const { assets, styles, view } = intake;
  const relations = tagName === "link" ? (attribute(element, "rel")?.toLowerCase().split(/\s+/) ?? []) : [];
  // The container settles the charset, and modules are in the page by now.
  const setsCharset =
    tagName === "meta" &&
    (properties.charSet || attribute(element, "httpEquiv")?.toLowerCase() === "content-type");
  if ((setsCharset && !view.headElements) || relations.includes("modulepreload"))
    return replace(parent, element);
  if (tagName === "script" && properties.noModule) return;

  const isSheet = relations.includes("stylesheet");
  await assets.rewrite(element);
  if (tagName === "link" && attribute(element, "as") === "style") styles.noteUnread();
  const isLacking =
    isSheet && intake.page.context.isFinished && (await assets.isMissing(attribute(element, "href") ?? ""));
  if (isSheet && !isLacking) await takeInLink(placed, intake);
  if (tagName === "style" && /^(text\/css)?$/i.test(attribute(element, "type") ?? ""))
    await takeInStyle(placed, intake);
}

const rulesSeenIn = (view: View): Seen => (view.rules ? "rules" : "nothing");

async function takeInStyle({ element, parent }: Placed, { page, styles, view, head }: Intake): Promise<void> {
  const { id, className } = element.properties;
  const isFound = view.sheetTexts || parent !== head || id || className;
  const text = textOf(element);
  const sheet = page.inside(text, element.children[0]?.position?.start.offset ?? 0, "css");
  const seen = view.text && isFound ? "text" : rulesSeenIn(view);
  element.children = [
    { type: "text", value: await styles.inElement(sheet, seen, sheet.text.length - text.length) },
  ];
  if (!view.headElements && !id && !className) element.properties.type = undefined;
}

/** A link becomes a `style` element, unless a script could detect or it is not simply in force. */
async function takeInLink({ element, parent }: Placed, { page, styles, view, head }: Intake): Promise<void> {
  const { href, rel, type, media, title, crossOrigin, integrity, ...others } = element.properties;
  const address = attribute(element, "href");
  if (!address) return;
  const path = await page.find(address);
  const isPlain = Object.keys(others).length === 0 && String(rel).trim().toLowerCase() === "stylesheet";
  if (!path || !isPlain || view.headElements || (view.text && parent !== head)) {
    element.properties.href = await styles.addressFor(address, rulesSeenIn(view));
    // The sheet is no longer the file that the digest was of.
    if (path) element.properties.integrity = undefined;
    return;
  }
  const css = await styles.inElement(await page.context.reader.text(path), rulesSeenIn(view));
  replace(parent, element, elementWith("style", css, { media, title }));
}

function handlersOf(element: Element): string[] {
  return attributeCodeOf(element).flatMap(([, code]) => (code === PLACEHOLDER ? [] : code));
}
