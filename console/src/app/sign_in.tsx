import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../lib/api.ts";
import { type Session, signIn } from "../lib/session.ts";
import { TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/status.tsx";

export function SignIn({ reason, onSignedIn }: { reason: string; onSignedIn: (session: Session) => void }): VNode {
  const [id, setId] = useState("");
  const [secret, setSecret] = useState("");
  const [refusal, setRefusal] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    signIn({ AccessKeyId: id.trim(), SecretAccessKey: secret.trim() }).then(onSignedIn, (error: Error) => {
      const isWrongKey = error instanceof ApiError && error.code === "Http403";
      setRefusal(isWrongKey ? "This server has no key with that id and secret." : error.message);
    });
  };
  return (
    <main class="sign-in">
      <form class="card card-body" onSubmit={submit}>
        <img src="/assets/icon.svg" alt="" width="44" height="44" />
        <h1>Sign in to Limno</h1>
        {(refusal || reason) && <Notice tone={refusal ? "error" : "info"}>{refusal || reason}</Notice>}
        <TextField label="Access key id" value={id} onChange={setId} autocomplete="username" isCode required />
        <TextField
          label="Secret access key"
          value={secret}
          onChange={setSecret}
          autocomplete="current-password"
          isSecret
          required
        />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="hint">
          On a terminal, <code>limno serve</code> prints a link that signs you in, and says where its keys are.{" "}
          <code>limno keys add NAME</code> makes another.
        </p>
      </form>
    </main>
  );
}
