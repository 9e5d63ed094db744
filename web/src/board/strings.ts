import { defineStrings } from "../i18n";

export const t = defineStrings(
  {
    viewOnly: "You can view this board, but not change it.",
    previewOnly: "This is an earlier version. Go back to now to edit.",
    impossible: "That does not fit there: a branch cannot go inside itself, or deeper than 64 levels.",
    waitsForConnection: "This will happen as soon as you are back online.",
  },
  {
    viewOnly: "你可以查看此画布，但不能修改。",
    previewOnly: "这是历史版本，请回到当前版本后再编辑。",
    impossible: "无法放在这里：分支不能移入自身，层级也不能超过 64 层。",
    waitsForConnection: "恢复连接后将立即执行。",
  },
);
