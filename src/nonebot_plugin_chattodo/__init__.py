"""ChatTodo boards in group chat."""
