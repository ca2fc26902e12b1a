"""What knows nothing of memory or git: text, files, globs, secrets and schemas."""
