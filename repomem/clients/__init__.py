"""Agent clients: what each one expects, and the hooks that push memory to it."""
