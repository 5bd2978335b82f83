"""The shipped JSON Schemas, and a project's own schemas and domain settings."""
