"""The pages and the JSON routes. docs/routes.md describes each."""
