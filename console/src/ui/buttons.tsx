import { type LucideIcon, Trash2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { useAction } from "../lib/query.ts";
import { useCanWrite } from "../lib/session.ts";
import { Problem } from "./status.tsx";

interface WriteLinkProps {
  href: string;
  icon: LucideIcon;
  isPrimary?: boolean;
  children: ComponentChildren;
}

/** A link to a form, which a read-only key is not offered. */
export function WriteLink({ href, icon: Icon, isPrimary, children }: WriteLinkProps): VNode | null {
  if (!useCanWrite()) return null;
  return (
    <a class={isPrimary ? "button primary" : "button"} href={href}>
      <Icon /> {children}
    </a>
  );
}

export function IconButton(props: { icon: LucideIcon; label: string; onClick: () => void; disabled?: boolean }): VNode {
  const { icon: Icon, label, ...rest } = props;
  return (
    <button type="button" class="icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

interface DeleteButtonProps {
  noun: string;
  name: string;
  consequence: string;
  onDelete: () => Promise<unknown>;
  isQuiet?: boolean;
}

export function DeleteButton({ noun, name, consequence, onDelete, isQuiet }: DeleteButtonProps): VNode | null {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const action = useAction();
  if (!useCanWrite()) return null;
  const open = (): void => dialog.current?.showModal();
  const close = (): void => dialog.current?.close();
  return (
    <>
      <button type="button" class={isQuiet ? "icon" : ""} aria-label={`Delete ${noun} ${name}`} onClick={open}>
        <Trash2 /> {!isQuiet && "Delete"}
      </button>
      <dialog ref={dialog} aria-labelledby={heading} onClose={action.dismiss}>
        <div class="stack">
          <h2 id={heading}>
            Delete the {noun} {name}?
          </h2>
          <p class="muted">{consequence}</p>
          <Problem error={action.error} />
          <div class="row end">
            <button type="button" onClick={close}>
              Cancel
            </button>
            <button
              type="button"
              class="danger"
              disabled={action.isRunning}
              onClick={() => action.run(() => onDelete().then(close))}
            >
              Delete {noun}
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: Record<Value, string>;
  onChange: (value: Value) => void;
}

/** A few options side by side. */
export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): VNode {
  const name = useId();
  return (
    <fieldset class="choice" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}
