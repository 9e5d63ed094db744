import { CircleUserRound, ListChecks, LogOut, Settings } from "lucide-preact";
import { api, login } from "../api/client";
import { openSession } from "../board/open";
import { outboxOf } from "../saving/outbox";
import { confirm, Menu, type MenuItem, toastError } from "../ui";
import { languageActions, themeActions } from "./preferences";
import { navigate } from "./router";
import { t } from "./strings";

async function logOut(email: string): Promise<void> {
  const outbox = outboxOf(email);
  await openSession.peek()?.view.flush();
  for (const queue of outbox.queues.peek()) queue.releaseAll();
  await Promise.allSettled(outbox.queues.peek().map((queue) => queue.settled()));
  const question = { title: t.unsavedTitle, message: t.unsavedMessage, action: t.logOut };
  if (outbox.unsaved.peek() && !(await confirm(question))) return;
  await api.post("/api/logout");
  location.assign("/login");
}

function accountItems(): MenuItem[] {
  const email = login.value?.email ?? "";
  return [
    { heading: email },
    { label: t.myWork, icon: ListChecks, run: () => navigate("/my-work") },
    { label: t.settings, icon: Settings, run: () => navigate("/settings") },
    "separator",
    ...themeActions(),
    "separator",
    ...languageActions(),
    "separator",
    { label: t.logOut, icon: LogOut, run: () => logOut(email).catch(toastError) },
  ];
}

export function AccountMenu() {
  return <Menu label={t.account} icon={CircleUserRound} items={accountItems} />;
}
