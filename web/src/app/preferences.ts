import { Languages, Monitor, Moon, Sun } from "lucide-preact";
import { language, LANGUAGES } from "../i18n";
import type { MenuAction } from "../ui";
import { t } from "./strings";
import { theme, THEMES } from "./theme";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const LANGUAGE_NAMES = { en: "English", zh: "简体中文" };

export function themeActions(): Required<Pick<MenuAction, "label" | "icon" | "run" | "checked">>[] {
  return THEMES.map((each) => ({
    label: t.themes[each],
    icon: THEME_ICONS[each],
    checked: theme.value === each,
    run: () => (theme.value = each),
  }));
}

export function languageActions(): ReturnType<typeof themeActions> {
  return LANGUAGES.map((each) => ({
    label: LANGUAGE_NAMES[each],
    icon: Languages,
    checked: language.value === each,
    run: () => (language.value = each),
  }));
}
