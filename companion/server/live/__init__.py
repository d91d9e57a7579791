"""What keeps the pages and scripts up to date, and an evening going across a restart."""
