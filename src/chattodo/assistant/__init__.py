"""The assistant: it talks to a model about a board, and keeps risky changes waiting for a person."""

from chattodo.assistant.core import Assistant
from chattodo.assistant.shapes import Conversation, Message, Proposal, Reply, Room, Step

__all__ = ["Assistant", "Conversation", "Message", "Proposal", "Reply", "Room", "Step"]
