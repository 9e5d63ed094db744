import { api } from "../api/client";
import type { BoardInfo } from "../board/types";
import { useLoad } from "../ui";

export async function fetchBoards(): Promise<BoardInfo[]> {
  return (await api.get<{ boards: BoardInfo[] }>("/api/boards")).boards;
}

export function useBoards(): BoardInfo[] {
  return useLoad(fetchBoards, []).data ?? [];
}
