"""What comes in and goes out: exports, backups, rescued files and old score sheets."""
