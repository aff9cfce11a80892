"""Errors, settings classes, storage and progress: what every other package builds on."""
