import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";

export type Crumb = [label: string, href: string];

interface PageProps {
  title: string;
  trail?: Crumb[];
  badges?: ComponentChildren;
  summary?: ComponentChildren;
  actions?: ComponentChildren;
  width?: "narrow" | "full";
  children?: ComponentChildren;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Limno`;
  }, [title]);
}

export function Page({ title, trail = [], badges, summary, actions, width, children }: PageProps): VNode {
  useTitle(title);
  return (
    <div class="page" data-width={width}>
      <header class="page-head">
        <div>
          {trail.length > 0 && (
            <nav class="trail" aria-label="Breadcrumb">
              {trail.map(([label, href]) => (
                <a key={href} href={href}>
                  {label}
                </a>
              ))}
            </nav>
          )}
          <div class="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {summary && <p class="muted">{summary}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: ComponentChildren;
  tools?: ComponentChildren;
  /** The content, such as a table, reaches the card's edges. */
  isFlush?: boolean;
  children: ComponentChildren;
}

export function Card({ title, tools, isFlush, children }: CardProps): VNode {
  return (
    <section class="card">
      {(title || tools) && (
        <header>
          {title && <h2>{title}</h2>}
          {tools}
        </header>
      )}
      {isFlush ? children : <div class="card-body">{children}</div>}
    </section>
  );
}

export function Tabs({ label, tabs, current }: { label: string; tabs: Crumb[]; current: string }): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([name, href]) => (
        <a key={href} href={href} aria-current={href === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export type Fact = [label: string, value: ComponentChildren];

function FactList({ facts, layout }: { facts: Fact[]; layout: string }): VNode {
  return (
    <dl class={layout}>
      {facts
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Labels beside their values. Those without one are left out. */
export function Facts({ facts }: { facts: Fact[] }): VNode {
  return <FactList facts={facts} layout="facts" />;
}

/** A strip of headline numbers. */
export function Figures({ figures }: { figures: Fact[] }): VNode {
  return <FactList facts={figures} layout="figures" />;
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <Icon />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
      {action && <div class="row">{action}</div>}
    </div>
  );
}
