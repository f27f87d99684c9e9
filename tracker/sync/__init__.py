"""What workers and commands do: call GitHub outside any transaction, then call an action."""
