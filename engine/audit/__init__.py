"""Judging other people's searches and answers by the truth."""
