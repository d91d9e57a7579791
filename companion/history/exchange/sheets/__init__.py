"""Spreadsheets as families keep them. Rows and columns are told by their arithmetic, and headings only help."""
