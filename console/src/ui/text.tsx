import { Check, Copy } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatAge, formatTime, none } from "../lib/format.ts";

export function When({ seconds }: { seconds: number | undefined }): VNode {
  if (!seconds) return <>{none}</>;
  return (
    <time dateTime={new Date(seconds * 1000).toISOString()} title={formatTime(seconds)}>
      {formatAge(seconds)}
    </time>
  );
}

export function Highlighted({ text, wanted }: { text: string; wanted: string }): VNode {
  const start = wanted ? text.toLowerCase().indexOf(wanted.toLowerCase()) : -1;
  if (start < 0) return <>{text}</>;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, start + wanted.length)}</mark>
      {text.slice(start + wanted.length)}
    </>
  );
}

export function CopyButton({ text, label, isQuiet }: { text: string; label: string; isQuiet?: boolean }): VNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <button type="button" class={isQuiet ? "icon" : ""} onClick={copy} aria-label={label} title={label}>
      {isCopied ? <Check /> : <Copy />}
      {!isQuiet && (isCopied ? "Copied" : "Copy")}
    </button>
  );
}

export function Copyable({ text, label }: { text: string; label: string }): VNode {
  return (
    <span class="copyable">
      <code>{text}</code>
      <CopyButton text={text} label={label} isQuiet />
    </span>
  );
}

/** A message of the server's, which marks commands with backticks. */
export function Prose({ text }: { text: string }): VNode {
  return (
    <>
      {text.split(/`(limno [^`]*)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </>
  );
}
