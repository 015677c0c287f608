import { type Signal, useSignal } from "@preact/signals";
import { type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren, JSX, RefObject } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import type { Arrivals } from "../arrivals.ts";
import type { Extras } from "../extras.ts";
import type { Studio } from "../studio.ts";

export interface WithStudio {
  studio: Studio;
}

export interface WithAll extends WithStudio {
  extras: Extras;
  arrivals: Arrivals;
}

/** A button that asks for files. */
export function Chooser(props: {
  class: string;
  isFolder?: boolean;
  onChoose(files: File[]): void;
  children: ComponentChildren;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(
    () => void input.current?.toggleAttribute("webkitdirectory", props.isFolder === true),
    [props.isFolder],
  );
  return (
    <>
      <button type="button" class={props.class} onClick={() => input.current?.click()}>
        {props.children}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          props.onChoose([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** Asks for one name, in the place of what it names. */
export function NameForm(props: {
  label: string;
  name: string;
  onName(name: string | undefined): void;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.select(), []);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    props.onName(input.current?.value.trim() || undefined);
  }
  return (
    <form class="naming" onSubmit={submit}>
      <input ref={input} required aria-label={props.label} defaultValue={props.name} autocomplete="off" />
      <button type="submit" class="primary">
        Rename
      </button>
      <IconButton icon={X} label="Cancel" onClick={() => props.onName(undefined)} />
    </form>
  );
}

/** Stands in a row's place until its deletion is confirmed. */
export function Confirm(props: { question: string; onAnswer(isYes: boolean): void }): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => button.current?.focus(), []);
  return (
    <div class="naming">
      <p>{props.question}</p>
      <button type="button" class="primary danger" onClick={() => props.onAnswer(true)}>
        Delete
      </button>
      <button ref={button} type="button" class="outlined" onClick={() => props.onAnswer(false)}>
        Keep
      </button>
    </div>
  );
}

export function PlaceLink({
  studio,
  file,
  line,
  column,
}: WithStudio & { file: string; line: number; column?: number }): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => studio.goTo({ file, line, column })}>
      {studio.nameOf(file)}:{line}
    </button>
  );
}

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  keys?: string;
  onClick(): void;
}): JSX.Element {
  const { icon: Icon, label, keys, onClick } = props;
  return (
    <button
      type="button"
      class="icon"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon size={16} />
    </button>
  );
}

/** One stop for Tab, within which the arrow keys choose. */
export function Tabs<Name extends string>(props: {
  label: string;
  class: string;
  names: Name[];
  chosen: Name | undefined;
  onChoose(name: Name): void;
  show?(name: Name): ComponentChildren;
}): JSX.Element {
  const { names, chosen, onChoose, show = (name) => name } = props;
  const stop = names.find((name) => name === chosen) ?? names[0];
  function onKeyDown(event: KeyboardEvent): void {
    const at = names.indexOf(chosen as Name);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    onChoose(names.at(next) as Name);
    [...(event.currentTarget as HTMLElement).querySelectorAll("button")].at(next)?.focus();
  }
  return (
    <div role="tablist" aria-label={props.label} class={props.class} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === stop ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {show(name)}
        </button>
      ))}
    </div>
  );
}

/** A button with a sheet that drops from it. A click on a `.choice` or a `.closes` closes the sheet. */
export function Menu(props: {
  icon: LucideIcon;
  label: string;
  isIconOnly?: boolean;
  /** What the button shows in the label's place, always. Its sheet drops to the right. */
  text?: string;
  test?: string;
  onOpen?(): void;
  children: ComponentChildren;
}): JSX.Element {
  const { icon: Icon, label, isIconOnly } = props;
  const id = useId();
  return (
    <>
      <button
        type="button"
        class={props.text !== undefined ? "outlined picker" : isIconOnly ? "icon" : "plain"}
        popovertarget={id}
        aria-label={label}
        title={label}
        data-test={props.test}
      >
        <Icon size={16} />
        {!isIconOnly && <span>{props.text ?? label}</span>}
      </button>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the clicks come from buttons, which keys press too */}
      <div
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        class={props.text === undefined ? "sheet" : "sheet rightward"}
        onToggle={({ newState }) => newState === "open" && props.onOpen?.()}
        onClick={({ target, currentTarget }) =>
          (target as Element).closest(".choice, .closes") && currentTarget.hidePopover()
        }
      >
        {props.children}
      </div>
    </>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function useSize(element: RefObject<Element | null>): Signal<{ width: number; height: number }> {
  const size = useSignal({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      size.value = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, size]);
  return size;
}
