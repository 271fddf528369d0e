import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick(): void;
  /** Whether the label is written beside the icon, where there is room. */
  worded?: boolean;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, worded, pressed, disabled }: Props) {
  return (
    <button
      type="button"
      class={worded ? "worded" : "icon"}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon size={18} aria-hidden="true" />
      {worded && <span>{label}</span>}
    </button>
  );
}
