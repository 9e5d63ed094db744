import { computed } from "@preact/signals";
import { preference } from "../lib/preference";
import { mediaSignal } from "./media";

export const THEMES = ["system", "light", "dark"] as const;
export const theme = preference("theme", THEMES, "system");

const systemIsDark = mediaSignal("(prefers-color-scheme: dark)");
export const dark = computed(() => (theme.value === "system" ? systemIsDark.value : theme.value === "dark"));
