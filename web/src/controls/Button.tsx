import type { ButtonHTMLAttributes } from "preact";

import { Icon, type IconName } from "./Icon.js";

export interface ButtonProps extends Omit<ButtonHTMLAttributes, "class"> {
  look?: "plain" | "primary" | "quiet";
  icon?: IconName;
  /** Its name, where it shows only an icon or its words alone would not say enough. */
  label?: string;
  class?: string;
}

export function Button({ look = "plain", icon, label, children, ...rest }: ButtonProps) {
  const isIconOnly = children === undefined;
  return (
    <button
      type="button"
      aria-label={label}
      title={isIconOnly ? label : undefined}
      {...rest}
      class={`button ${look} ${isIconOnly ? "icon-only" : ""} ${rest.class ?? ""}`}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
