import type { VNode } from "preact";
import { formatAge, formatTime } from "../lib/format.ts";
import type { Crawler } from "../lib/model.ts";
import { useQuery, whileTyping } from "../lib/query.ts";
import { Choice } from "../ui/buttons.tsx";
import { TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/status.tsx";

export function ScheduleInShort({ schedule }: { schedule: Crawler["Schedule"] }): VNode {
  const words = useQuery("Limno.DescribeSchedule", schedule && { Schedule: schedule.ScheduleExpression }).data?.Words;
  if (!schedule) return <span class="muted">On demand</span>;
  return <span title={schedule.ScheduleExpression}>{schedule.State === "SCHEDULED" ? words : "Paused"}</span>;
}

export function ScheduleInWords({ expression, isPaused }: { expression: string; isPaused?: boolean }): VNode {
  const { data, error } = useQuery("Limno.DescribeSchedule", { Schedule: expression }, whileTyping);
  if (error) return <Notice tone="warning">{error.message}</Notice>;
  return (
    <div aria-live="polite">
      <strong>{data?.Words}</strong>
      {data?.NextRuns.length === 0 && <p class="problem">That time never comes.</p>}
      <ol class="plain next-runs" aria-label="Next runs" hidden={isPaused}>
        {data?.NextRuns.map((seconds) => (
          <li key={seconds}>
            {formatTime(seconds)} <span class="muted">{formatAge(seconds)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

const presets: Record<string, string> = {
  "": "On demand",
  "cron(0 * * * ? *)": "Hourly",
  "cron(0 2 * * ? *)": "Daily",
  "cron(0 2 ? * MON *)": "Weekly",
  "cron(0 2 1 * ? *)": "Monthly",
};

export function ScheduleEditor({ value, onChange }: { value: string; onChange: (expression: string) => void }): VNode {
  return (
    <div class="columns">
      <div class="stack">
        <Choice label="How often" value={value} options={presets} onChange={onChange} />
        <TextField
          label="Cron expression"
          placeholder="cron(30 2 ? * MON-FRI *)"
          hint="Minutes, hours, day of the month, month, day of the week and year, in UTC."
          value={value}
          onChange={onChange}
          isCode
        />
      </div>
      {value ? <ScheduleInWords expression={value} /> : <p class="muted">It runs only when someone starts it.</p>}
    </div>
  );
}
