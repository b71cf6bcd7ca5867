"""Profiles, runs, stored results and significance."""
