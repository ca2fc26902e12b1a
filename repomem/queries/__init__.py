"""The questions that can be asked of memory: by words, by path, by filter and by id."""
