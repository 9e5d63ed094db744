import { Languages, SunMoon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import logo from "../app/logo.svg";
import { languageActions, themeActions } from "../app/preferences";
import { t as app } from "../app/strings";
import { useTitle } from "../app/title";
import { Menu } from "../ui";
import "./auth.css";

/** The frame of the screens that need no login. */
export function AuthPage({ title, intro, children }: { title: string; intro?: string; children: ComponentChildren }) {
  useTitle(title);
  return (
    <div class="auth">
      <header class="row">
        <Menu label={app.language} icon={Languages} items={languageActions} />
        <Menu label={app.theme} icon={SunMoon} items={themeActions} />
      </header>
      <main>
        <div class="brand">
          <img src={logo} alt="" width={34} height={34} />
          ChatTodo
        </div>
        <div class="card stack">
          <div>
            <h1>{title}</h1>
            {intro && <p class="muted">{intro}</p>}
          </div>
          {children}
        </div>
      </main>
    </div>
  );
}
