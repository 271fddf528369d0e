// Form fields. What is being typed is the field's own, so a new state does not overwrite it.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

interface TextProps {
  label: string;
  value: string;
  /** Called on Enter or on leaving it, if it was changed. False puts the value back. */
  onSave(text: string): Promise<boolean>;
  placeholder?: string;
  lines?: number;
  isNumber?: boolean;
}

export function TextField({ label, value, onSave, placeholder, lines, isNumber }: TextProps) {
  const typed = useSignal<string>();
  const sent = useRef<string | undefined>(undefined);

  async function save() {
    const text = typed.value;
    if (text === undefined || text === sent.current) return;
    sent.current = text;
    if (text.trim() !== value) await onSave(text.trim());
    if (typed.value === text) typed.value = undefined;
    sent.current = undefined;
  }

  const shared = {
    value: typed.value ?? value,
    placeholder,
    maxLength: 2000,
    onInput: (event: Event) => (typed.value = (event.target as HTMLInputElement).value),
    onBlur: save,
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is one
    <label class="field">
      {label}
      {lines ? (
        <textarea rows={lines} {...shared} />
      ) : (
        <input
          inputMode={isNumber ? "decimal" : "text"}
          onKeyDown={({ key }) => key === "Enter" && save()}
          {...shared}
        />
      )}
    </label>
  );
}

/** NaN unless it is one, with a point or a comma. */
export const numberIn = (text: string) => (text ? Number(text.replace(",", ".")) : Number.NaN);

export function Tick({
  label,
  checked,
  onSave,
}: {
  label: string;
  checked: boolean;
  onSave(checked: boolean): unknown;
}) {
  const pending = useSignal<boolean>();
  async function save() {
    pending.value = !checked;
    await onSave(!checked);
    pending.value = undefined;
  }
  return (
    <label class="tick">
      <span>{label}</span>
      <input type="checkbox" checked={pending.value ?? checked} onChange={save} />
    </label>
  );
}

interface ChoiceProps<Option> {
  label: string;
  options: readonly Option[];
  choice: Signal<Option>;
}

export function Choice<Option extends string>({ label, options, choice }: ChoiceProps<Option>) {
  return (
    <select
      aria-label={label}
      value={choice.value}
      onChange={(event) => (choice.value = event.currentTarget.value as Option)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {capitalised(option)}
        </option>
      ))}
    </select>
  );
}

interface LengthProps {
  label: string;
  placeholder: string;
  action: string;
  /** As typed: the server reads lengths, in any unit. */
  onSubmit(length: string): void;
}

/** It takes the keyboard as it appears. */
export function LengthForm({ label, placeholder, action, onSubmit }: LengthProps) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), [placeholder]);
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(input.current?.value ?? "");
      }}
    >
      <label class="row">
        {label}
        <input ref={input} placeholder={placeholder} size={7} required />
      </label>
      <button type="submit" class="primary">
        {action}
      </button>
    </form>
  );
}
