import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ApiError, write } from "../lib/api.ts";
import type { Write } from "../lib/model.ts";
import { useAction, useQuery } from "../lib/query.ts";
import { navigate, useLeaveGuard } from "../lib/router.ts";
import { useCanWrite } from "../lib/session.ts";
import { Notice, Spinner } from "./status.tsx";

export type Change<Value> = (changes: Partial<Value>) => void;

/** A copy to edit. Glue's updates replace whole definitions, so it starts with every member, shown or not. */
export function useDraft<Value extends object>(initial: Value): [draft: Value, change: Change<Value>] {
  const [draft, setDraft] = useState(initial);
  return [draft, (changes) => setDraft((current) => ({ ...current, ...changes }))];
}

interface FormProps {
  operation: Write;
  request: object;
  /** Whether the request is worth rehearsing yet. */
  isCheckable: boolean;

  submitLabel: string;
  /** Where to go once it is saved, and where without saving. */
  doneHref: string;
  cancelHref?: string;
  /** For a form that has more to do than send its request. */
  save?: () => Promise<unknown>;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

function explain(error: Error | undefined): string | undefined {
  return error instanceof ApiError && error.code === "ConcurrentModificationException"
    ? "Someone else changed this since the form was opened. Reload the page to start from their version."
    : error?.message;
}

/** Has the server rehearse the request while it is typed, so that every objection is the catalog's own. */
export function Form(props: FormProps): VNode {
  const { operation, request, isCheckable, doneHref, cancelHref, save = () => write(operation, request) } = props;
  const canWrite = useCanWrite();
  const action = useAction();
  const [isTouched, setTouched] = useState(false);
  useLeaveGuard(isTouched);
  const rehearsal = canWrite && isCheckable ? { Operation: operation, Request: request } : undefined;
  const check = useQuery("Limno.CheckRequest", rehearsal, { keepsLast: true, delay: 300, isOneOff: true });
  useEffect(() => void action.dismiss(), [JSON.stringify(request)]);
  const problem = explain(action.error) ?? check.data?.Problem ?? check.error?.message;

  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(() => save().then(() => navigate(doneHref)));
  };
  return (
    <form class="stack" onSubmit={submit} onInput={() => setTouched(true)}>
      <fieldset class="stack" disabled={!canWrite}>
        {props.children}
      </fieldset>
      <footer class="form-foot">
        {!canWrite && <Notice tone="info">Your key is read-only.</Notice>}
        {problem && <Notice tone="error">{problem}</Notice>}
        {!problem && check.data && <Notice tone="good">The catalog accepts this.</Notice>}
        <div class="row">
          {cancelHref && (
            <a class="button" href={cancelHref} data-discards>
              Cancel
            </a>
          )}
          {canWrite && props.actions}
          {canWrite && (
            <button type="submit" class="primary" disabled={action.isRunning}>
              {action.isRunning && <Spinner />}
              {props.submitLabel}
            </button>
          )}
        </div>
      </footer>
    </form>
  );
}
