"""Other tools' files, read and written. Each format is one module."""
