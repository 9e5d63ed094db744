import { CloudOff, MapPinOff, TriangleAlert } from "lucide-preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { loadAccount } from "../api/account";
import { hasCode, login, loginExpired, refreshLogin } from "../api/client";
import { LoginAgain, LoginPage } from "../auth/Login";
import { WelcomePage } from "../auth/Welcome";
import { BoardList } from "../boards/BoardList";
import { common } from "../i18n/common";
import { errorText } from "../i18n/errors";
import { type Outbox, outboxOf } from "../saving/outbox";
import { Problems } from "../saving/Problems";
import { BoardScreen } from "../screen/BoardScreen";
import { pages } from "../screen/parts";
import { Button, EmptyState, Spinner, useLoad } from "../ui";
import { Toasts } from "../ui/Toasts";
import "./app.css";
import { lull } from "./lull";
import { Page } from "./Page";
import { boardInUrl, navigate, url } from "./router";
import { t } from "./strings";

function Screen({ outbox }: { outbox: Outbox }) {
  const boardId = boardInUrl();
  if (boardId) return <BoardScreen key={boardId} boardId={boardId} outbox={outbox} />;
  const [, first, section = ""] = url.value.pathname.split("/");
  if (first === "") return <BoardList />;
  if (first === "my-work") {
    return (
      <Page title={t.myWork}>
        <pages.myWork />
      </Page>
    );
  }
  if (first === "settings") {
    return (
      <Page title={t.settings}>
        <pages.settings section={section} />
      </Page>
    );
  }
  return (
    <Page title={t.noPage}>
      <EmptyState icon={MapPinOff} title={t.noPage}>
        <a href="/">{t.toBoards}</a>
      </EmptyState>
    </Page>
  );
}

function Questions({ outbox }: { outbox: Outbox }) {
  if (!lull.value) return null;
  return loginExpired.value ? <LoginAgain /> : <Problems outbox={outbox} />;
}

function Private() {
  const { data, error, reload } = useLoad(async () => {
    await Promise.all([login.peek() ?? refreshLogin(), loadAccount()]);
    return outboxOf(login.peek()!.email);
  }, []);
  const stranger = hasCode(error, "unauthenticated");
  useLayoutEffect(() => {
    if (stranger) navigate(`/login?next=${encodeURIComponent(location.pathname + location.search)}`, { replace: true });
  }, [stranger]);

  if (data) {
    return (
      <>
        <Screen outbox={data} />
        <Questions outbox={data} />
      </>
    );
  }
  if (!error || stranger) return <Spinner />;
  return (
    <main class="frame">
      <EmptyState icon={CloudOff} title={errorText(error)}>
        <Button onClick={reload}>{common.retry}</Button>
      </EmptyState>
    </main>
  );
}

export function App() {
  const [crash] = useErrorBoundary(reportError) as [unknown, unknown];
  if (crash) {
    return (
      <main class="frame">
        <EmptyState icon={TriangleAlert} title={t.crashed}>
          <p>{t.crashedHint}</p>
          <Button onClick={() => location.reload()}>{t.reload}</Button>
        </EmptyState>
      </main>
    );
  }
  const { pathname, hash } = url.value;
  return (
    <>
      {pathname === "/login" ? (
        <LoginPage />
      ) : pathname === "/welcome" ? (
        <WelcomePage key={hash} code={hash.slice(1)} />
      ) : (
        <Private />
      )}
      <Toasts />
    </>
  );
}
