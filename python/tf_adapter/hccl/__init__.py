"""Ranks and groups of the job that started this process."""
