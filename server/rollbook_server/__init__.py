"""The Rollbook server: rules, tables, stores and routes."""
