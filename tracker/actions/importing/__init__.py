"""Reads task lists, previews what they would change, and imports them into events."""
