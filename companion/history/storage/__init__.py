"""The SQLite file: its format, its pictures and its backups."""
